#pragma once

#include "core/math/formula/formula.h"
#include "core/math/formula/lowered.h"

#include <stop_token>

namespace ulpscope {

struct CompilerMessage;

/// The name under which clang's messages refer to the pasted text.
inline constexpr std::string_view snippetFile = "<formula>";

struct LoweringRequest {
    std::string text;
    ScalarType type = ScalarType::Float;
    bool isTypeChosen = false; ///< Otherwise that of the result may replace it.
    SourceChoices choices;
    std::string folder;
};

/// Any formula, lines of a kernel, or functions. Without a type, the text implies one. Unless the text is plain, this
/// waits for clang. Throws InputError, which is a FormulaError if the text is at fault, or Cancelled.
Formula readFormula(const std::string& text, std::optional<ScalarType> type = std::nullopt,
                    const SourceChoices& choices = {}, const std::stop_token& stop = {});

/// The same without clang. Throws FormulaError, which is NotPlain unless it tells of a likely mistake.
Formula readPlainFormula(const std::string& text, std::optional<ScalarType> type, const SourceChoices& choices);

/// In place of a type, the choices may give an integer input a value, such as the length of a loop.
std::optional<int> fixedValueIn(std::string_view type);

/// The part of readFormula() that runs in ulpscope-compiler.
CompilerMessage answerLowering(const CompilerMessage& request, Lowered (*lowerSnippet)(const LoweringRequest&));

} // namespace ulpscope
