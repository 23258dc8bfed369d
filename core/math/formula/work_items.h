#pragma once

#include "core/math/formula/formula.h"
#include "core/math/formula/token_cursor.h"

#include <map>
#include <set>
#include <string>

/// For formulas that runs of formats 1 and 2 hold: recognises the parts that only say which work-item does what.
namespace ulpscope {

/// As `get_global_id(0)` does.
bool asksOpenClsPosition(std::string_view expression);
/// As `blockIdx.x * blockDim.x + threadIdx.x` does.
bool asksCudasPosition(std::string_view expression);

/// Whether the next statement is a `return` without a value, as it is after `if (i >= n)`.
bool nextOnlyLeaves(const TokenCursor& tokens);
/// Whether the next statement ends the formula, as the one that `if (i < n)` guards does, and gives a new value to
/// none of the `variables` from before it.
bool nextIsLast(const TokenCursor& tokens, const std::map<std::string, NodeId>& variables);

/// Tells the names that only pick elements from those that take part in a formula's arithmetic.
class Subscripts {
public:
    explicit Subscripts(std::string_view formula);

    /// Whether the condition only compares subscripts with bounds, as `i < n && j < rows` does.
    bool areBoundedBy(const std::string& condition) const;

private:
    using NameSet = std::set<std::string_view>;

    void addIndexDeclarations(const std::vector<Token>& tokens, std::vector<bool>& isArithmetic);

    NameSet m_subscripts;
    NameSet m_arithmetic;
};

} // namespace ulpscope
