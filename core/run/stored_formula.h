#pragma once

// How a run stores a formula, so that it opens with the meaning that it was measured with.
#include "core/formula/parser.h"

#include <nlohmann/json.hpp>

namespace ulpscope {

inline void to_json(nlohmann::json& json, const Formula& formula)
{
    json = {{"text", formula.text}, {"type", nameOf(formula.type)}, {"inputs", formula.inputs.size()}};
    if (formula.image) {
        json["image"] = formula.image->name;
    }
}

/// Format 1 took CUDA's thread indices for inputs, and a run keeps that reading when it is saved again.
inline Formula parseWithInputs(const std::string& text, ScalarType type, std::size_t inputs)
{
    for (const auto parse : {parseFormula, parseStoredFormula}) {
        try {
            if (Formula formula = parse(text, type); formula.inputs.size() == inputs) {
                return formula;
            }
        } catch (const FormulaError&) { // NOLINT(bugprone-empty-catch): the other reading may hold.
        }
    }
    throw std::runtime_error("a formula does not match its results");
}

inline void from_json(const nlohmann::json& json, Formula& formula)
{
    const std::string text = json.at("text");
    const ScalarType type = fromName<ScalarType>(json.at("type").get<std::string>()).value();
    formula = json.contains("inputs") ? parseWithInputs(text, type, json.at("inputs")) : parseStoredFormula(text, type);
    if (json.contains("image")) {
        formula.image = findImageAccess(json.at("image").get<std::string>());
        if (!formula.image || formula.image->formula != formula.text || formula.image->type != formula.type) {
            throw std::runtime_error("it names an unknown image probe");
        }
    }
}

} // namespace ulpscope
