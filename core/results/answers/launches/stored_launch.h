#pragma once

#include "core/records/launch/launch_json.h"
#include "core/records/run/launches.h"
#include "core/results/answers/answer_json.h"
#include "core/results/answers/answer_kinds.h"
#include <algorithm>

/// What the answers about kernels share in their stored forms and their JSON output.
namespace ulpscope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Distance, compared, differing, scaled, worst, gap)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DefectCheck, groupsRun, groupsInAll, defects, obstacle)

/// A source's files are stored as buffers: once each, and byte for byte.
inline Buffer bufferOfText(const std::string& text)
{
    const auto bytes = std::as_bytes(std::span(text));
    return Buffer(Bytes(bytes.begin(), bytes.end()));
}

inline std::string restoreText(const nlohmann::json& hash, const StoredContext& run)
{
    const std::shared_ptr<const Bytes> text = run.buffers.at(hash.get<ContentHash>()).bytes();
    return {reinterpret_cast<const char*>(text->data()), text->size()};
}

inline nlohmann::json storedSource(const KernelSource& source)
{
    nlohmann::json stored{{"language", source.language}, {"flags", source.flags}};
    for (const SourceFile& file : source.files) {
        stored["files"].push_back({{"path", file.path}, {"text", hashOfText(file.text)}});
    }
    return stored;
}

/// See outlineOf().
inline nlohmann::json storedOutline(const Launch& outline)
{
    nlohmann::json stored = outline;
    stored["source"] = *outline.source;
    return stored;
}

inline Launch restoreOutline(const nlohmann::json& stored)
{
    auto outline = stored.get<Launch>();
    outline.source = std::make_shared<const KernelSource>(stored.at("source").get<KernelSource>());
    if (outline.source->files.empty()) {
        throw std::runtime_error("a source has no file");
    }
    return outline;
}

inline std::shared_ptr<const KernelSource> restoreSource(const nlohmann::json& stored, const StoredContext& run)
{
    KernelSource source{stored.at("language"), {}, stored.at("flags")};
    for (const nlohmann::json& file : stored.at("files")) {
        source.files.push_back({file.at("path"), restoreText(file.at("text"), run)});
    }
    if (source.files.empty() || !std::ranges::all_of(source.flags, KernelSource::isReadingFlag)) {
        throw std::runtime_error("a source has no file, or a flag that does not belong there");
    }
    return std::make_shared<const KernelSource>(std::move(source));
}

namespace json {

inline Json lineOf(const SourceLine& line)
{
    return {{"file", line.file}, {"line", line.line}};
}

Json defectOf(const Defect& defect, bool isUnderProposals);

} // namespace json
} // namespace ulpscope
