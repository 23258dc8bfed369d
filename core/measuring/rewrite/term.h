#pragma once

#include "core/basics/base/strong.h"
#include "core/basics/number/scalar_type.h"
#include "core/math/reference/library.h"

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <unordered_map>
#include <vector>

namespace ulpscope {

/// What a term computes. Each is named as the library of core/math/reference names it.
enum class Op : std::uint8_t {
    Leaf,
    Constant,
    Add,
    Subtract,
    Multiply,
    Divide,
    Negate,
    Less,
    LessEqual,
    Equal,
    Select,
    Fma,
    Atan2,
    Copysign,
    Fmax,
    Fmin,
    Fmod,
    Hypot,
    Pow,
    Acos,
    Acosh,
    Asin,
    Asinh,
    Atan,
    Atanh,
    Cbrt,
    Ceil,
    Cos,
    Cosh,
    Cospi,
    Erf,
    Erfc,
    Exp,
    Exp10,
    Exp2,
    Expm1,
    Fabs,
    Floor,
    Lgamma,
    Log,
    Log10,
    Log1p,
    Log2,
    Rint,
    Round,
    Sin,
    Sinh,
    Sinpi,
    Sqrt,
    Tan,
    Tanh,
    Tgamma,
    Trunc
};

constexpr auto enumNames(Op)
{
    return std::array{"leaf",  "constant", "add",    "subtract", "multiply", "divide", "negate", "less", "less_equal",
                      "equal", "select",   "fma",    "atan2",    "copysign", "fmax",   "fmin",   "fmod", "hypot",
                      "pow",   "acos",     "acosh",  "asin",     "asinh",    "atan",   "atanh",  "cbrt", "ceil",
                      "cos",   "cosh",     "cospi",  "erf",      "erfc",     "exp",    "exp10",  "exp2", "expm1",
                      "fabs",  "floor",    "lgamma", "log",      "log10",    "log1p",  "log2",   "rint", "round",
                      "sin",   "sinh",     "sinpi",  "sqrt",     "tan",      "tanh",   "tgamma", "trunc"};
}

constexpr std::size_t arityOf(Op op)
{
    return op <= Op::Constant ? 0 : op == Op::Select || op == Op::Fma ? 3 : op == Op::Negate || op > Op::Pow ? 1 : 2;
}

constexpr bool isArithmetic(Op op)
{
    return op >= Op::Add && op <= Op::Negate;
}
constexpr bool isCommutative(Op op)
{
    return op == Op::Add || op == Op::Multiply;
}

/// Roughly how much it adds to the length and the cost of a formula.
constexpr std::uint32_t weightOf(Op op)
{
    return op > Op::Fma && op != Op::Fabs ? 3 : op == Op::Fma ? 4 : 1;
}

const LibraryFunction& functionOf(Op op);
Wide valueOf(Op op, std::span<const Wide> arguments);

enum class TermId : std::uint32_t {};

/// A real-valued expression, without types or statements.
struct Term {
    Op op = Op::Constant;
    std::array<TermId, 3> operands{};
    Wide value = 0;         ///< A constant's value, or a leaf's number.
    std::uint32_t size = 1; ///< The weights of the whole tree.

    std::span<const TermId> arguments() const { return std::span(operands).first(arityOf(op)); }
    std::size_t leaf() const { return static_cast<std::size_t>(value); }
    bool isSum() const { return op == Op::Add || op == Op::Subtract; }
    bool operator==(const Term&) const = default;
};

struct TermHash {
    std::size_t operator()(const Term& term) const;
};

/// Holds each term once, so that equal terms have equal ids. A sum or a product is the same in either order.
class Terms {
public:
    /// The type that the terms are to be computed in.
    explicit Terms(ScalarType type) : m_type(type) {}

    ScalarType type() const { return m_type; }
    std::size_t count() const { return m_terms.size(); }

    /// A copy, since making a term moves the others.
    Term operator[](TermId id) const { return m_terms[static_cast<std::size_t>(id)]; }

    TermId leaf(std::size_t number) { return intern({.op = Op::Leaf, .value = static_cast<Wide>(number)}); }
    TermId constant(Wide value) { return intern({.value = value == 0 ? 0 : value}); }
    TermId make(Op op, std::array<TermId, 3> operands);

    /// Each once, arguments before their users.
    std::vector<TermId> subterms(TermId root) const;

    /// Builds a term again from the bottom up, and passes each part through `change`.
    TermId transformed(TermId root, const std::function<TermId(TermId before, TermId rebuilt)>& change);

private:
    TermId intern(const Term& term);

    ScalarType m_type;
    std::vector<Term> m_terms;
    std::unordered_map<Term, TermId, TermHash> m_ids;
};

} // namespace ulpscope
