#include "core/measuring/runner/own_formula.h"

#include "core/basics/base/text.h"
#include "core/math/formula/parser.h"
#include "core/measuring/judging/default_ranges.h"

#include <fmt/core.h>

namespace ulpscope {
namespace {

/// As in "x=-8:8", for each input that needs one.
std::vector<std::string> rangesOf(const OwnFormula& own, const OwnFormula& first)
{
    const Formula formula = parseFormula(own.text, own.type);
    std::map<std::string, std::string> texts = own.rangesFor(formula);
    const Formula leading = parseFormula(first.text, first.type);
    const std::map<std::string, std::string> leadingTexts = first.rangesFor(leading);
    std::vector<std::string> ranges;
    for (const Port& input : formula.inputs) {
        const std::optional<std::size_t> shared = leading.inputNamed(input.name);
        const std::string range = shared ? leadingTexts.at(leading.inputs[*shared].name) : texts[input.name];
        const bool isFixed = range.find(':') == std::string::npos;
        if (range == OwnFormula::everyValue || first.isFromFile(input) || (first.file && !isFixed)) {
            continue;
        }
        if (range.empty()) {
            throw InputError(fmt::format("Give {} a value.", input.name));
        }
        try {
            Range::parse(range, input.type);
        } catch (const InputError& error) {
            throw InputError(fmt::format("The input {}: {}", input.name, error.what()));
        }
        ranges.push_back(input.name + "=" + range);
    }
    return ranges;
}

} // namespace

std::string OwnFormula::name() const
{
    return title.empty() ? join(words(text), " ") : title;
}

std::map<std::string, std::string> OwnFormula::rangesFor(const Formula& formula) const
{
    std::map<std::string, std::string> all = ranges;
    for (const auto& [input, range] : withDefaultRanges(formula)) {
        all.try_emplace(input, range.text());
    }
    return all;
}

Plan planOfFormulas(const std::vector<OwnFormula>& formulas, Request request)
{
    const OwnFormula& first = formulas.front();
    const Effort effort = first.file ? Effort::Sample : request.effort;
    request.effort = Effort::Sample;
    std::optional<Plan> plan;
    for (const OwnFormula& own : formulas) {
        request.entries = {{.name = own.name(), .formula = own.text}};
        request.types = {own.type};
        request.inputs.ranges = rangesOf(own, first);
        if (plan) {
            plan->probes.push_back(planFor(request).probes.front());
        } else {
            plan = planFor(request);
        }
    }
    plan->effort = effort;
    if (effort == Effort::Exhaustive) {
        makeExhaustive(*plan);
    }
    return *plan;
}

} // namespace ulpscope
