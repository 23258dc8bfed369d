#pragma once

#include "core/base/error.h"
#include "core/formula/builtin.h"

namespace ulpscope {

/// Bytes [begin, end) of a formula's text.
struct SourceSpan {
    std::size_t begin = 0;
    std::size_t end = 0;
};

class FormulaError : public InputError {
public:
    FormulaError(const std::string& problem, SourceSpan where);
    SourceSpan span() const { return m_span; }

private:
    SourceSpan m_span;
};

/// How many lanes a kernel's vectors have; 1 is scalar.
using Width = Strong<unsigned, struct WidthTag>;
inline constexpr std::array allWidths{Width(1), Width(2), Width(3), Width(4), Width(8), Width(16)};

using NodeId = Strong<std::size_t, struct NodeTag>;

enum class Operator : std::uint8_t {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Equal,
    NotEqual,
    And,
    Or,
    Negate,
    Not
};

constexpr auto enumNames(Operator)
{
    return std::array{"+", "-", "*", "/", "%", "<", "<=", ">", ">=", "==", "!=", "&&", "||", "-", "!"};
}

/// Whether it gives 0 or 1.
constexpr bool isPredicate(Operator operation)
{
    return operation >= Operator::Less && operation != Operator::Negate;
}

/// How tightly a binary operator binds, as in C; higher is tighter.
int precedenceOf(Operator operation);

struct Node {
    enum class Kind : std::uint8_t {
        Input,
        Literal,
        Operation,
        Conditional,
        Call,
        SecondOutput, ///< What its one argument, a call, stores through a pointer.
        Cast,
        Promotion, ///< A conversion that C makes by itself.
        Variable,  ///< The value of a statement. Compilers fuse within a statement, so it matters where one ends.
    };

    Kind kind = Kind::Literal;
    ScalarType type = ScalarType::Float;
    std::vector<NodeId> arguments;
    SourceSpan span;
    bool perLane = false; ///< A vector when the kernel has a width; otherwise one value for all lanes.
    Scalar literal;
    std::size_t input = 0;
    Operator operation = Operator::Add;
    const Builtin* builtin = nullptr;
};

/// An input or an output of a formula.
struct Port {
    std::string name;
    ScalarType type = ScalarType::Float;
    NodeId node;
};

/// A parsed, typed formula. Arguments come before the nodes that use them.
struct Formula {
    std::string text;
    ScalarType type = ScalarType::Float;
    std::vector<Node> nodes;
    std::vector<Port> inputs;
    std::vector<Port> outputs;

    const Node& operator[](NodeId id) const { return nodes[id.value]; }

    /// Whether a result depends on several lanes, as that of `dot` does.
    bool crossesLanes() const;
    /// Whether a device must have the type. A lone double literal needs none: compilers then read it as a float.
    bool needs(ScalarType wanted, Width width) const;
};

/// A formula that is one row of the catalogue, applied to inputs and constants.
struct SoleBuiltin {
    const Builtin* builtin = nullptr;
    std::vector<NodeId> arguments;
};

std::optional<SoleBuiltin> soleBuiltin(const Formula& formula);

} // namespace ulpscope
