#pragma once

#include "app/cli/flags.h"
#include "core/math/formula/formula.h"
#include "core/math/formula/lowered.h"

namespace ulpscope::cli {

/// A FORMULA argument, and how to read it. The member functions throw InputError.
struct FormulaFlags {
    std::string text; ///< Or @FILE.
    std::string function;
    std::string output;
    std::vector<std::string> definitions;
    std::vector<std::string> folders;
    std::vector<std::string> declarations;

    CLI::Option* addTo(CLI::App& command);
    /// Says on standard error how pasted code was read.
    Formula read(std::optional<ScalarType> type) const;
    /// One for each output of the text, unless one was chosen.
    std::vector<Formula> everyOutput(std::optional<ScalarType> type) const;
    /// Another text, with the same macros, folders and types.
    Formula alsoRead(const std::string& other, std::optional<ScalarType> type) const;
};

} // namespace ulpscope::cli
