#pragma once

#include "core/measuring/import/data_file.h"
#include "core/records/run/run.h"

namespace ulpscope {

/// Which columns of a file to use, and for what.
struct FileChoices {
    std::filesystem::path path;
    /// A heading or a column number, by input name. Other inputs are matched by their names; one that the file lacks
    /// must be fixed at one value.
    std::map<std::string, std::string> columns;
    /// The headings or numbers of columns that hold results. Each stands as a device.
    std::vector<std::string> results;
    DecimalMark decimalMark = DecimalMark::Detect;
    HeaderRow header = HeaderRow::Detect;

    TextFormat format() const { return {decimalMark, header}; }
};

/// Gives every probe the file's rows in place of generated inputs, and adds a device for each column of results.
/// Throws InputError or Cancelled.
void takeInputsFromFile(Plan& plan, const FileChoices& choices, const std::stop_token& stop = {});

} // namespace ulpscope
