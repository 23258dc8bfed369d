#pragma once

#include "core/math/formula/formula.h"

#include <deque>
#include <set>
#include <span>

namespace ulpscope::lowering {

/// Code that no formula can stand for. The evaluator adds the place.
struct Refusal {
    std::string problem;
    bool needsFixedLength = false; ///< It would do if a loop had one.
};

struct Term;
using Terms = std::vector<const Term*>;

struct LoopTerms {
    Terms carried; ///< Each has its value before the loop as its argument.
    Terms next;
    const Term* goesOn = nullptr;
};

/// A scalar value, in terms of the inputs.
struct Term {
    enum class Kind : std::uint8_t {
        Input,
        Literal,
        Operation,
        Choice,
        Cast,
        Call,         ///< Its name is its text, with @ for each argument and $ for a second output.
        SecondOutput, ///< Of its argument, the variable that holds such a call.
        Variable,     ///< Ends a statement. Only these, and leaves, are cheap to use twice.
        Carried,      ///< A variable of a loop at the start of a pass.
        AfterLoop,    ///< The last value of its argument, such a variable.
    };

    Kind kind = Kind::Literal;
    ScalarType type = ScalarType::Int;
    Terms arguments;
    std::string name;
    Operator operation = Operator::Add;
    std::optional<Scalar> known;
    bool isFenced = false;
    bool isImplicit = false;    ///< A cast that C makes by itself.
    bool mayContract = true;    ///< Of a floating sum.
    bool isThreadIndex = false; ///< One, or sums and products of them.
    const LoopTerms* loop = nullptr;
    std::size_t loopDepth = 0; ///< Of the innermost loop in which it changes.
    std::size_t order = 0;
    std::size_t identity = 0; ///< Equal for terms that differ only in their variables.

    bool is(Operator wanted) const { return kind == Kind::Operation && operation == wanted; }
};

const Term* behindVariables(const Term* term);
/// Each once, in the order of their making. It does not look behind the `leaves`.
Terms termsBehind(const Terms& roots, const std::set<const Term*>& leaves = {});
std::set<const Term*> inputsBehind(const Term* term);

/// Makes terms, and works out what does not depend on an input. Throws Refusal past a limit on their number.
class TermPool {
public:
    /// The inputs that `fixed` names are constants.
    explicit TermPool(std::map<std::string, int> fixed) : m_fixed(std::move(fixed)) {}

    const Term* add(Term term);
    const Term* input(const std::string& name, ScalarType type);
    const Term* literal(Scalar value);
    const Term* number(ScalarType type, Wide value) { return literal(Scalar::rounded(type, value)); }
    const Term* unary(Operator operation, const Term* operand);
    /// Operands narrower than int are promoted, and the result is converted back.
    const Term* binary(Operator operation, const Term* left, const Term* right, bool mayContract = true);
    const Term* choice(const Term* condition, const Term* whenTrue, const Term* whenFalse);
    const Term* cast(const Term* operand, ScalarType type, bool isImplicit = false);
    const Term* reinterpretation(const Term* operand, ScalarType type);
    const Term* call(const std::string& pattern, ScalarType type, Terms arguments);
    const Term* variable(const std::string& name, const Term* value, bool isVolatile = false);

    /// 1 unless the value is 0.
    const Term* truth(const Term* value);
    const Term* negation(const Term* truth);
    const Term* allOf(std::span<const Term* const> truths);
    /// What a comparison of vectors gives: -1 for true.
    const Term* mask(const Term* truth, ScalarType type);
    const Term* hasTopBit(const Term* value);

private:
    std::map<std::string, int> m_fixed;
    std::deque<Term> m_terms;
    std::map<std::string, std::size_t> m_identities;
    std::map<const Term*, const Term*> m_negations;
};

} // namespace ulpscope::lowering
