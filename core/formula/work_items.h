#pragma once

#include "core/formula/token_cursor.h"

#include <set>
#include <string>

/// Recognises the parts of a pasted kernel that only say which work-item does what.
namespace ulpscope {

/// As `get_global_id(0)` does.
bool asksOpenClsPosition(std::string_view expression);
/// As `blockIdx.x * blockDim.x + threadIdx.x` does.
bool asksCudasPosition(std::string_view expression);

/// Whether the next statement is a `return` without a value, as it is after `if (i >= n)`.
bool nextOnlyLeaves(const TokenCursor& tokens);
/// Whether the next statement ends the formula, as the one that `if (i < n)` guards does.
bool nextIsLast(const TokenCursor& tokens);

/// The names that stand between a formula's square brackets.
class Subscripts {
public:
    explicit Subscripts(std::string_view formula);

    /// Whether the condition only compares such names with bounds, as `i < n && j < rows` does.
    bool areBoundedBy(const std::string& condition) const;

private:
    std::set<std::string, std::less<>> m_names;
};

} // namespace ulpscope
