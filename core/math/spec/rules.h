#pragma once

#include "core/math/spec/claims.h"
#include "core/math/spec/option_set.h"
#include "core/math/spec/rule_expression.h"

namespace ulpscope {

/// The accuracy that the specification demands at one input.
struct Limit {
    enum class Kind : std::uint8_t { None, Ulp, Absolute, CorrectlyRounded, FusedOrNot, NotFused };

    Kind kind = Kind::None;
    Wide bound = 0;
    /// The device may use a derived formula instead, so exceeding the bound proves nothing.
    bool allowsDerivedForm = false;

    /// As in "3 ULP" or "correctly rounded".
    std::string text() const;
    bool operator==(const Limit&) const = default;
};

constexpr auto enumNames(Limit::Kind)
{
    return std::array{"none", "ulp", "absolute", "correctly-rounded", "fused-or-not", "not-fused"};
}

/// Why no limit binds a cell at all.
struct Waiver {
    enum class Kind : std::uint8_t {
        NotOpenCl,
        CompoundFormula,
        UnknownFlag,
        RelaxedType,      ///< Relaxed math has limits only for float,
        RelaxedDevice,    ///< only from OpenCL 2.0 on,
        RelaxedLanguage,  ///< only from OpenCL C 2.0 on,
        RelaxedOtherFlag, ///< and before OpenCL 2.2 only under -cl-fast-relaxed-math.
    };

    Kind kind = Kind::NotOpenCl;
    std::string subject; ///< The unknown flag, or the name of the type.

    /// A sentence.
    std::string text() const;
    bool operator==(const Waiver&) const = default;
};

constexpr auto enumNames(Waiver::Kind)
{
    return std::array{"not-opencl",     "compound-formula", "unknown-flag",      "relaxed-type",
                      "relaxed-device", "relaxed-language", "relaxed-other-flag"};
}

/// A row of resources/catalogue/conditions.tsv.
enum class Condition : std::uint8_t {
    Prescribed,
    SignedZero,
    FreeZero,
    Undefined,
    UndefinedSecond,
    Unlimited,
    MayFlush,
    EdgeCase,
    Selects
};

constexpr auto enumNames(Condition)
{
    return std::array{"prescribed", "signed-zero", "free-zero", "undefined", "undefined-second",
                      "unlimited",  "may-flush",   "edge-case", "selects"};
}

/// Why OpenCL has no such function in this type or width, or nothing if it has.
std::optional<std::string> missingFromOpenCl(const Formula& formula, Width width);

/// What the OpenCL specification demands of one built-in in one type, on one device, under one option set.
class Rules {
public:
    /// `builtin` is null for a compound formula, which no rule covers unless it `hasDirectRule`.
    Rules(const Builtin* builtin, ScalarType type, const Claims& claims, const OptionSet& options,
          bool hasDirectRule = false);

    const std::optional<Waiver>& waiver() const { return m_waiver; }

    /// Whether limits and conditions depend on the input, so that they need a filled RuleContext.
    bool varies() const { return m_varies; }
    bool hasLimit() const;
    Limit limitAt(const RuleContext& context) const;
    bool holds(Condition condition, const RuleContext& context) const;
    std::vector<std::string> conditionTexts(Condition condition) const;

    bool mayFlush() const { return m_mayFlush; }
    Rounding rounding() const { return m_rounding; }
    bool bindsSignOfZero() const { return m_bindsSignOfZero; }
    bool allowsPlusZero() const { return m_allowsPlusZero; }
    /// Unsafe math and finite math both waive the section on edge cases.
    bool bindsSpecialValues() const { return m_bindsSpecialValues; }
    /// Whether NaN and infinite arguments and results are judged.
    bool bindsNonFinite() const { return m_bindsNonFinite; }
    const std::optional<IlogbMacros>& ilogbMacros() const { return m_ilogb; }

    bool operator==(const Rules&) const = default;

private:
    struct Clause {
        RuleExpression when;
        Limit::Kind kind;
        RuleExpression bound;
        bool allowsDerivedForm;

        bool operator==(const Clause&) const = default;
    };

    void addClause(const Builtin& builtin, const std::string& when, const std::string& limit,
                   bool allowsDerivedForm = false);
    void loadConditions(const Builtin& builtin, const Claims& claims);
    void loadLimits(const Builtin& builtin, ScalarType type, const Claims& claims, const OptionSet& options);

    std::optional<Waiver> m_waiver;
    std::vector<Clause> m_clauses;
    std::vector<std::pair<Condition, RuleExpression>> m_conditions;
    bool m_varies = false;
    bool m_mayFlush = false;
    Rounding m_rounding = Rounding::NearestEven;
    bool m_bindsSignOfZero = true;
    bool m_allowsPlusZero = false;
    bool m_bindsSpecialValues = true;
    bool m_bindsNonFinite = true;
    std::optional<IlogbMacros> m_ilogb;
};

} // namespace ulpscope
