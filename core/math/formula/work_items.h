#pragma once

#include "core/math/formula/formula.h"
#include "core/math/formula/token_cursor.h"

#include <map>
#include <set>
#include <string>

/// Recognises the parts of a pasted kernel that only say which work-item does what.
namespace ulpscope {

/// As `get_global_id(0)` does.
bool asksOpenClsPosition(std::string_view expression);
/// As `blockIdx.x * blockDim.x + threadIdx.x` does.
bool asksCudasPosition(std::string_view expression);

/// The type of a thread index or size, spelled as in `threadIdx.x` or `get_global_id(0)`; nothing for any other name.
std::optional<ScalarType> threadIndexType(std::string_view spelling);
/// Takes such a spelling, if one comes next.
std::optional<std::string> acceptThreadIndex(TokenCursor& tokens);

/// An initialiser that is integer arithmetic on thread indices.
struct IndexArithmetic {
    std::set<std::string> threadIndices;
    bool hasOtherOperands = false;
};

/// Takes one, if one comes next.
std::optional<IndexArithmetic> acceptIndexArithmetic(TokenCursor& tokens);

/// Whether the next statement is a `return` without a value, as it is after `if (i >= n)`.
bool nextOnlyLeaves(const TokenCursor& tokens);
/// Whether the next statement ends the formula, as the one that `if (i < n)` guards does, and gives a new value to
/// none of the `variables` from before it.
bool nextIsLast(const TokenCursor& tokens, const std::map<std::string, NodeId>& variables);

/// Tells the names that only pick elements from those that take part in a formula's arithmetic.
class Subscripts {
public:
    Subscripts(std::string_view formula, Syntax syntax);

    /// Whether the condition only compares subscripts with bounds, as `i < n && j < rows` does.
    bool areBoundedBy(const std::string& condition) const;
    /// Whether none of the condition's names takes part in the arithmetic.
    bool isUnrelated(std::span<const Token> condition) const;
    bool contains(std::string_view name) const { return m_subscripts.contains(name); }
    /// Whether C requires the name to be an integer, as it does both names in `v[i * n]`.
    bool isInteger(std::string_view name) const { return m_integers.contains(name); }

private:
    using NameSet = std::set<std::string_view>;

    void addIndexDeclarations(const std::vector<Token>& tokens, std::vector<bool>& isArithmetic);
    void addIntegers(const std::vector<Token>& tokens);

    Syntax m_syntax;
    NameSet m_integers;
    NameSet m_subscripts;
    NameSet m_arithmetic;
};

} // namespace ulpscope
