#pragma once

#include "core/basics/number/column.h"
#include "core/math/reference/exact.h"
#include "core/math/spec/ruling.h"

namespace ulpscope {

using SampleInputs = std::span<const Scalar>;

/// The rules of a cell, applied to its formula: which of them bind at a given input. It never looks at a result.
class FormulaRules : public Rules {
public:
    FormulaRules(const Formula& formula, Width width, const Claims& claims, const OptionSet& options,
                 bool hasDirectRule);

    const Calculation& calculation() const { return m_calculation; }
    ScalarType type() const { return m_type; }
    /// Null unless the formula is one built-in, and the options leave it so.
    const Builtin* builtin() const { return m_builtin; }
    bool is(std::string_view name) const { return m_builtin && m_builtin->name == name; }
    /// The limit at every input, unless the rules vary.
    const Limit& constantLimit() const { return m_constantLimit; }
    bool isUnlimited() const { return m_isUnlimited; }
    bool isBoundByOpenCl() const { return m_isBoundByOpenCl; }
    /// As the 0 of pow(x, 0), which prescribes the result at every input.
    bool hasSpecialConstant() const { return m_hasSpecialConstant; }

    /// Evaluates to nonzero at the inputs for which a sweep must ignore the output. Nothing, if there are none.
    std::optional<Calculation> undefinedInputs(std::size_t output) const;

    RuleContext contextOf(SampleInputs inputs, Wide exact) const;
    Limit limitIn(const RuleContext& context, std::size_t output) const;
    /// The same, but no limit where a condition lifts it.
    Limit limitFor(SampleInputs inputs, std::size_t output, Wide exact) const;
    bool isPrescribedZero(const RuleContext& context, ScalarType type, const Exact& exact) const;
    /// Whether the options waive what prescribes this result: the sign of a zero, or the section on edge cases.
    bool isWaivedEdgeCase(const RuleContext& context, ScalarType type, const Exact& exact) const;
    bool isUndefined(const RuleContext& context, std::size_t output) const;
    /// Whether any rule applies at this input.
    bool isBound(const RuleContext& context, SampleInputs inputs, std::size_t output) const;

private:
    Calculation m_calculation;
    ScalarType m_type;
    std::size_t m_lanes;
    const Builtin* m_builtin;
    std::vector<Node> m_arguments;
    Limit m_constantLimit;
    bool m_isUnlimited;
    bool m_isBoundByOpenCl;
    bool m_hasSpecialConstant = false;
};

/// Every prescribed result has one of these among its arguments, or is itself zero, infinite or NaN.
inline bool isSpecialArgument(Scalar argument)
{
    const Wide size = std::fabs(argument.value());
    return !argument.isFinite() || size == 0 || size == 1;
}

} // namespace ulpscope
