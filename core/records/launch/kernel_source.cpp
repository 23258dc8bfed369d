#include "core/records/launch/kernel_source.h"

#include "core/basics/base/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace ulpscope {
namespace {

std::string compilerMessages(const std::vector<Diagnostic>& errors)
{
    constexpr std::size_t mostShown = 10;
    std::vector<std::string> lines;
    for (std::size_t i = 0; i < std::min(errors.size(), mostShown); ++i) {
        const auto& [where, column, message] = errors[i];
        lines.push_back(where.line == 0 ? message : fmt::format("{}:{}: error: {}", placeText(where), column, message));
    }
    return join(lines, "\n");
}

} // namespace

bool KernelSource::isReadingFlag(std::string_view argument)
{
    return argument.starts_with("-D") || argument.starts_with("-U") || argument.starts_with("-I") ||
           argument.starts_with("-cl-std=");
}

std::string placeText(const SourceLine& line)
{
    return fmt::format("{}:{}", line.file, line.line);
}

std::string lineText(const KernelSource& source, const SourceLine& line)
{
    const auto file = std::ranges::find(source.files, line.file, &SourceFile::path);
    const std::vector<std::string> lines =
        file == source.files.end() ? std::vector<std::string>() : split(file->text, '\n');
    return line.line >= 1 && line.line <= lines.size() ? trimmed(lines[line.line - 1]) : "";
}

CompileError::CompileError(std::vector<Diagnostic> errors)
    : InputError(compilerMessages(errors)), m_errors(std::move(errors))
{
}

} // namespace ulpscope
