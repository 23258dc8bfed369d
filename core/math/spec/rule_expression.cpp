#include "core/math/spec/rule_expression.h"

#include "core/math/formula/parser.h"

#include <algorithm>

namespace ulpscope {

RuleExpression::RuleExpression(std::string_view text, const Builtin& builtin) : m_text(text.empty() ? "1" : text)
{
    // An argument called n, as in pown, comes last and so hides the number of components.
    std::vector<std::string> names{"n", "M", "m", "r", "flush", "largest", "smallest", "epsilon"};
    std::ranges::transform(builtin.parameters, std::back_inserter(names), &Slot::name);
    m_calculation = lower(parseDefinition(m_text, names, ScalarType::Double), Width(1), Definitions::Keep);

    bool usesInputs = m_calculation[m_calculation.outputs.front()].operation == operations::input;
    for (const Step& step : m_calculation.steps) {
        m_functions.push_back(step.arguments.empty() ? nullptr : findLibraryFunction(step.operation)->in<Wide>());
        usesInputs =
            usesInputs || std::ranges::any_of(step.arguments, [&](StepId id) { return id.value < names.size(); });
    }
    if (!usesInputs) {
        m_constant = evaluate({});
    }
}

Wide RuleExpression::evaluate(const RuleContext& context) const
{
    const FloatFormat format = formatOf(context.type);
    const std::array inputs{context.components,
                            context.largestMagnitude,
                            context.smallestMagnitude,
                            context.exact,
                            context.mayFlush ? 1.0L : 0.0L,
                            format.largest,
                            format.smallestNormal,
                            format.smallestSubnormal / format.smallestNormal,
                            context.arguments[0],
                            context.arguments[1],
                            context.arguments[2]};
    thread_local std::vector<Wide> values;
    values.resize(std::max(values.size(), m_functions.size()));
    for (std::size_t id = 0; id < m_functions.size(); ++id) {
        const Step& step = m_calculation.steps[id];
        if (!m_functions[id]) {
            values[id] = id < m_calculation.inputTypes.size() ? inputs.at(id) : step.constant.value();
            continue;
        }
        std::array<const Wide*, 3> arguments{};
        std::ranges::transform(step.arguments, arguments.begin(),
                               [&](StepId argument) { return &values[argument.value]; });
        m_functions[id](arguments.data(), &values[id], 1);
    }
    return values[m_calculation.outputs.front().value];
}

} // namespace ulpscope
