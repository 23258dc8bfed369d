#pragma once

// How a run stores a formula, so that it opens with the meaning that it was measured with.
#include "core/math/formula/parser.h"
#include "core/math/formula/rewritten.h"
#include "core/records/probe/probe.h"
#include "core/source/snippet/lowered_json.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace ulpscope {

inline void to_json(nlohmann::json& json, const Formula& formula)
{
    json = {{"text", formula.text}, {"type", nameOf(formula.type)}, {"syntax", static_cast<int>(formula.syntax)}};
    if (formula.original) {
        to_json(json["original"], *formula.original);
    }
    if (formula.lowered) {
        json["lowered"] = *formula.lowered;
    }
    if (formula.hasOwnKernel()) {
        json["ownKernel"] = formula.ownKernel;
    }
}

/// Format 2 names no syntax, and may hold a formula of format 1. The number of inputs tells them apart.
inline Formula parseWithInputs(const std::string& text, ScalarType type, std::size_t inputs)
{
    for (const Syntax syntax : {Syntax::Format2, Syntax::Format1}) {
        try {
            if (Formula formula = parseFormula(text, type, syntax); formula.inputs.size() == inputs) {
                return formula;
            }
        } catch (const FormulaError&) { // NOLINT(bugprone-empty-catch): the other reading may hold.
        }
    }
    throw std::runtime_error("a formula does not match its results");
}

/// Most saved formulas mean the same in the current syntax, and then compare equal to ones that are typed anew.
inline Formula upgradedIfUnchanged(Formula stored)
{
    if (stored.syntax == Syntax::Current) {
        return stored;
    }
    try {
        Formula current = parseFormula(stored.text, stored.type);
        if (current.nodes == stored.nodes && current.inputs == stored.inputs && current.outputs == stored.outputs) {
            return current;
        }
    } catch (const FormulaError&) { // NOLINT(bugprone-empty-catch): the stored syntax stands.
    }
    return stored;
}

inline void from_json(const nlohmann::json& json, Formula& formula)
{
    const std::string text = json.at("text");
    if (json.contains("original") && !json.at("original").contains("original")) {
        from_json(json.at("original"), formula);
        formula = parseRewrite(text, formula);
        return;
    }
    const ScalarType type = fromName<ScalarType>(json.at("type").get<std::string>()).value();
    const int syntax = json.value("syntax", static_cast<int>(Syntax::Format1));
    if (syntax < static_cast<int>(Syntax::Format1) || syntax > static_cast<int>(Syntax::Current)) {
        throw std::runtime_error("a formula is in an unknown syntax");
    }
    formula =
        upgradedIfUnchanged(json.contains("lowered")
                                ? parseLowered(text, std::make_shared<const Lowered>(json.at("lowered").get<Lowered>()))
                            : json.contains("inputs") ? parseWithInputs(text, type, json.at("inputs"))
                                                      : parseFormula(text, type, static_cast<Syntax>(syntax)));
    formula.ownKernel = json.value("ownKernel", json.value("image", "")); // The latter is its name in format 2.
    const auto listsIt = [&](const Suite& suite) {
        return std::ranges::any_of(suite.entries, [&](const CatalogueEntry& entry) {
            return entry.hasOwnKernel && entry.name == formula.ownKernel && entry.formula == formula.text &&
                   entry.onlyType == formula.type;
        });
    };
    if (formula.hasOwnKernel() && std::ranges::none_of(suites(), listsIt)) {
        throw std::runtime_error("it names an unknown probe");
    }
}

} // namespace ulpscope
