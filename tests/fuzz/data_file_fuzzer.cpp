// Any bytes, as a file, must give rows that agree with their preview, or an InputError.

#include "core/basics/base/error.h"
#include "core/measuring/import/data_file.h"

#include <fmt/core.h>

#include <sys/mman.h>
#include <unistd.h>

using namespace ulpscope;

namespace {

void require(bool holds, const char* promise)
{
    if (!holds) {
        throw std::logic_error(promise);
    }
}

std::filesystem::path fileHolding(std::span<const std::uint8_t> bytes)
{
    static const int descriptor = memfd_create("input", 0);
    require(ftruncate(descriptor, 0) == 0 && pwrite(descriptor, bytes.data(), bytes.size(), 0) == std::ssize(bytes),
            "the input can be stored");
    return fmt::format("/proc/self/fd/{}", descriptor);
}

void read(const FilePreview& preview, WantedColumn wanted, TextFormat format)
{
    const FileRows rows = readRows(preview.path, {wanted}, format);
    require(rows.lines.size() > 0 && rows.values.at(0).size() == rows.lines.size(), "each row has a value and a line");
    require(rows.lines.size() >= preview.lines.size(), "no previewed row is lost");
    for (std::size_t i = 0; i < preview.lines.size(); ++i) {
        require(rows.lines[i].value() == preview.lines[i], "the rows are those of the preview");
    }
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    // The length makes the choices, so that seeds and findings are ordinary files.
    const TextFormat format{static_cast<DecimalMark>(size % 3), static_cast<HeaderRow>(size / 3 % 3)};
    const auto type = static_cast<ScalarType>(size % enumNames(ScalarType{}).size());
    try {
        const FilePreview preview = previewFile(fileHolding({data, size}), format);
        for (const std::vector<std::string>& row : preview.rows) {
            require(row.size() == preview.headings.size(), "a previewed row has a cell for each column");
        }
        const FileColumn any(size / 4 % preview.headings.size());
        const FileColumn matched = matchColumns(preview, {"x"}).front().value_or(any);
        read(preview, {matched, ScalarType::Double}, format);
        read(preview, {findColumn(preview, "y").value_or(any), type}, format);
    } catch (const InputError&) {
        return 0;
    }
    return 0;
}
