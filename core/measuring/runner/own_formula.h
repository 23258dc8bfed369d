#pragma once

#include "core/measuring/import/file_inputs.h"
#include "core/records/run/request.h"

namespace ulpscope {

/// A formula as a person left it in the editor. Nothing in it need parse.
struct OwnFormula {
    /// In place of a range: every value of the input's type.
    static constexpr std::string_view everyValue = "all";

    std::string text;
    ScalarType type = ScalarType::Float;
    std::map<std::string, std::string> ranges; ///< By input name: LO:HI, one value, or `everyValue`.
    std::optional<FileChoices> file;
    std::string title; ///< Of a remedy. Any other formula goes by its text.

    /// The title, or else the text on one line.
    std::string name() const;
    /// `ranges`, with the default for each input of the parsed text that has none.
    std::map<std::string, std::string> rangesFor(const Formula& formula) const;
    bool isFromFile(const Port& input) const { return file && file->columns.contains(input.name); }
};

/// A probe for each formula, with the request's devices, widths, option sets, count, spacing and effort. Inputs that
/// the first formula has take its ranges in all. Its file is not read yet. Throws InputError.
Plan planOfFormulas(const std::vector<OwnFormula>& formulas, Request request);

} // namespace ulpscope
