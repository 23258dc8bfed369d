#pragma once

#include "core/basics/base/enum_names.h"
#include "core/basics/base/error.h"

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

namespace ulpscope {

inline constexpr std::size_t maxSourceBytes = std::size_t{16} << 20;

enum class Language : std::uint8_t { OpenCl, Cuda };

constexpr auto enumNames(Language)
{
    return std::array{"opencl", "cuda"};
}

struct SourceFile {
    std::string path; ///< From the folder of the first file, or absolute. It is only a name: the file may be gone.
    std::string text;

    bool operator==(const SourceFile&) const = default;
};

/// A program with all that it includes, so that it can be compiled anywhere.
struct KernelSource {
    Language language = Language::OpenCl;
    std::vector<SourceFile> files; ///< The first is the one that is compiled.
    /// What decides how the text is read, each as one argument: -DNAME=VALUE, -UNAME, -IFOLDER and -cl-std=VERSION.
    std::vector<std::string> flags;

    /// Whether a compiler's argument belongs among `flags`.
    static bool isReadingFlag(std::string_view argument);

    bool operator==(const KernelSource&) const = default;
};

struct SourceLine {
    std::string file;
    unsigned line = 0; ///< From 1.

    auto operator<=>(const SourceLine&) const = default;
};

/// As in "bins.cl:5".
std::string placeText(const SourceLine& line);
/// Without the space around it; empty if the source has no such line.
std::string lineText(const KernelSource& source, const SourceLine& line);

struct Diagnostic {
    SourceLine where;
    unsigned column = 0;
    std::string message;
};

/// The source does not compile. The message has a line for each of the first errors, as a compiler prints them.
class CompileError : public InputError {
public:
    explicit CompileError(std::vector<Diagnostic> errors);

    const std::vector<Diagnostic>& errors() const { return m_errors; }

private:
    std::vector<Diagnostic> m_errors;
};

} // namespace ulpscope
