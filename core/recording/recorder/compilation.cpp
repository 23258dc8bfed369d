#include "core/recording/recorder/compilation.h"

#include <algorithm>
#include <cctype>
#include <fstream>
#include <sstream>

namespace ulpscope::recorder {
namespace {

namespace fs = std::filesystem;

/// Gives each option that has a value as one argument, in its short spelling.
std::vector<std::string> joinedOptions(const std::vector<std::string>& options)
{
    constexpr std::array<std::pair<std::string_view, std::string_view>, 3> spellings{
        {{"--define-macro", "-D"}, {"--undefine-macro", "-U"}, {"--include-path", "-I"}}};
    std::vector<std::string> joined;
    for (std::string option : options) {
        for (const auto& [lengthy, brief] : spellings) {
            if (option.starts_with(lengthy)) {
                option.replace(0, lengthy.size() + 1, brief);
            }
            if (option.starts_with(brief)) {
                option.erase(2, option.find_first_not_of(' ', 2) - 2);
            }
        }
        if (!joined.empty() && (joined.back() == "-D" || joined.back() == "-U" || joined.back() == "-I")) {
            joined.back() += option;
        } else {
            joined.push_back(std::move(option));
        }
    }
    return joined;
}

/// Follows every #include that names its file outright, whatever #if surrounds it. Clang finds any others later.
class IncludeSearch {
public:
    IncludeSearch(const spool::Spool& spool, spool::Unit& unit, Language language)
        : m_spool(spool), m_unit(unit), m_language(language)
    {
        for (const std::string& option : unit.options) {
            if (option.starts_with("-I")) {
                m_folders.emplace_back(option.substr(2));
            }
        }
        m_folders.emplace_back(".");
    }

    void scan(const std::string& text, const fs::path& folder)
    {
        std::istringstream lines(text);
        for (std::string line; std::getline(lines, line);) {
            const std::size_t hash = line.find_first_not_of(" \t");
            if (hash == std::string::npos || line[hash] != '#') {
                continue;
            }
            const std::size_t word = std::min(line.find_first_not_of(" \t", hash + 1), line.size());
            // In CUDA, angle brackets lead into the toolkit's thousands of headers.
            const std::size_t open = line.find_first_of(m_language == Language::Cuda ? "\"" : "\"<");
            const std::size_t close = line.find_first_of("\">", open + 1);
            if (line.compare(word, 7, "include") == 0 && open != std::string::npos && close != std::string::npos) {
                follow(line.substr(open + 1, close - open - 1), line[open] == '"' ? folder : m_folders.front());
            }
        }
    }

private:
    void follow(const std::string& name, const fs::path& firstFolder)
    {
        std::vector<fs::path> folders{firstFolder};
        folders.insert(folders.end(), m_folders.begin(), m_folders.end());
        for (const fs::path& folder : folders) {
            const fs::path path = (folder / name).lexically_normal();
            if (std::ranges::count(m_unit.includes, path.string(), &spool::File::path) > 0) {
                return;
            }
            if (std::error_code ignored; fs::is_regular_file(path, ignored)) {
                m_bytes += fs::file_size(path);
                if (m_bytes <= maxSourceBytes) {
                    const std::string text = (std::ostringstream() << std::ifstream(path).rdbuf()).str();
                    m_unit.includes.push_back({path, m_spool.store(text)});
                    scan(text, path.parent_path());
                }
                return;
            }
        }
    }

    const spool::Spool& m_spool;
    spool::Unit& m_unit;
    Language m_language;
    std::vector<fs::path> m_folders;
    std::uint64_t m_bytes = 0;
};

} // namespace

std::vector<std::string> splitOptions(const char* options)
{
    std::vector<std::string> arguments(1);
    bool isQuoted = false;
    for (const char* next = options ? options : ""; *next != '\0'; ++next) {
        if (*next == '\\' && (next[1] == '"' || next[1] == ' ')) {
            arguments.back() += *++next;
        } else if (*next == '"') {
            isQuoted = !isQuoted;
        } else if (!isQuoted && std::isspace(static_cast<unsigned char>(*next)) != 0) {
            arguments.emplace_back();
        } else {
            arguments.back() += *next;
        }
    }
    std::erase(arguments, "");
    return arguments;
}

spool::Unit compiledUnit(const spool::Spool& spool, spool::Unit unit, const std::vector<std::string>& options,
                         Language language)
{
    std::error_code ignored;
    unit.folder = fs::current_path(ignored);
    unit.options = joinedOptions(options);
    std::string text;
    for (const spool::Blob& piece : unit.pieces) {
        text += spool.text(piece.hash);
    }
    for (const spool::File& header : unit.includes) {
        text += "\n" + spool.text(header.text.hash);
    }
    IncludeSearch(spool, unit, language).scan(text, fs::path(unit.name).parent_path());
    return unit;
}

} // namespace ulpscope::recorder
