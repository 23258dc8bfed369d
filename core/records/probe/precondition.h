#pragma once

#include "core/basics/number/column.h"
#include "core/math/formula/calculation.h"
#include "core/math/formula/formula.h"

#include <string_view>
#include <vector>

namespace ulpscope {

/// A condition on a formula's inputs. It is computed in IEEE arithmetic, as an `if` before the formula would be.
class Precondition {
public:
    /// Every input meets an empty one. Throws InputError.
    Precondition(std::string_view text, const Formula& formula, Width width);

    /// The table has a column for each input of `lower(formula, width)`.
    std::vector<std::size_t> rowsMeetingIt(const Table& inputs) const;
    Table filter(const Table& inputs) const
    {
        return m_columns.empty() ? inputs : selectRows(inputs, rowsMeetingIt(inputs));
    }

private:
    Calculation m_calculation;
    std::vector<std::size_t> m_columns;
};

} // namespace ulpscope
