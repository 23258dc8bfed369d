#pragma once

#include "core/basics/number/column.h"

#include <map>
#include <string>

namespace ulpscope {

/// A row's line in a text file, from 1; or its index in an array, from 0.
using FileLine = Strong<std::uint32_t, struct FileLineTag>;

/// Inputs from a person's file, in ascending order. Equal rows are all kept.
struct GivenRows {
    std::string file; ///< Its name, without the folder.
    bool isArray = false;
    Table inputs; ///< A column for each of the formula's inputs.
    Column lines{ScalarType::UInt};
    std::map<std::string, Column> recorded; ///< Results from elsewhere, by the id of the device that they stand as.

    /// How the file was read, as far as its headings do not tell.
    struct Reading {
        std::map<std::string, std::string> columns; ///< A heading or a number, by input.
        std::vector<std::string> results;
        std::vector<std::string> fixedInputs;
        std::string decimalMark = "auto";
        std::string header = "auto";
    };
    Reading reading;

    /// Puts them in ascending order.
    void sort();
    void keep(std::span<const std::size_t> rows);
    FileLine lineOf(std::size_t sample) const { return FileLine(lines[sample].bits().value); }
    /// As in "line 12 of inputs.csv".
    std::string placeOf(FileLine line) const
    {
        return (isArray ? "index " : "line ") + std::to_string(line.value) + " of " + file;
    }
};

} // namespace ulpscope
