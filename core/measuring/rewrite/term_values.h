#pragma once

#include "core/basics/number/column.h"
#include "core/measuring/rewrite/term.h"

#include <unordered_map>
#include <vector>

namespace ulpscope {

/// Computes terms on a table of samples in their own type, with the host's library. A part that several terms share is
/// computed once.
class TermValues {
public:
    /// A column for each leaf.
    TermValues(const Terms& terms, const Table& leaves);

    /// Valid until the next call.
    const std::vector<double>& of(TermId id);

private:
    const std::vector<double>& compute(TermId id);

    const Terms& m_terms;
    std::size_t m_rows;
    std::vector<std::vector<double>> m_leaves;
    std::unordered_map<TermId, std::vector<double>> m_known;
};

} // namespace ulpscope
