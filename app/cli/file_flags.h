#pragma once

#include "core/records/run/run.h"

namespace CLI {
class App;
}

namespace ulpscope::cli {

/// The flags that take inputs from a file.
struct FileFlags {
    std::string path;
    std::vector<std::string> columns;
    std::vector<std::string> resultColumns;
    std::string decimalMark = "auto";
    std::string header = "auto";
};

void addFileFlags(CLI::App& command, FileFlags& flags);

/// Gives the plan's probes the file's rows. `ranges` may only fix inputs at one value. Throws InputError.
void readInputsFile(Plan& plan, const FileFlags& flags, const std::vector<std::string>& ranges);

} // namespace ulpscope::cli
