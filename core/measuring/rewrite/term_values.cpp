#include "core/measuring/rewrite/term_values.h"

#include <array>

namespace ulpscope {

TermValues::TermValues(const Terms& terms, const Table& leaves) : m_terms(terms), m_rows(rowCount(leaves))
{
    for (const Column& leaf : leaves) {
        std::vector<double>& values = m_leaves.emplace_back(m_rows);
        for (std::size_t row = 0; row < m_rows; ++row) {
            values[row] = static_cast<double>(leaf[row].value());
        }
    }
}

const std::vector<double>& TermValues::of(TermId id)
{
    constexpr std::size_t mostValues = std::size_t{1} << 22;
    if (m_known.size() * m_rows > mostValues) {
        m_known.clear();
    }
    return compute(id);
}

const std::vector<double>& TermValues::compute(TermId id)
{
    const TermNode term = m_terms[id];
    if (term.op == TermOp::Leaf) {
        return m_leaves[term.leaf()];
    }
    if (const auto known = m_known.find(id); known != m_known.end()) {
        return known->second;
    }
    const ScalarType type = m_terms.type();
    std::vector<double> values(m_rows, static_cast<double>(Scalar::rounded(type, term.value).value()));
    if (term.op != TermOp::Constant) {
        std::array<const double*, 3> arguments{};
        for (std::size_t i = 0; i < arityOf(term.op); ++i) {
            arguments[i] = compute(term.operands[i]).data();
        }
        functionOf(term.op).in<double>()(arguments.data(), values.data(), m_rows);
        for (std::size_t row = 0; type != ScalarType::Double && row < m_rows; ++row) {
            values[row] = type == ScalarType::Float ? static_cast<float>(values[row])
                                                    : static_cast<double>(Scalar::rounded(type, values[row]).value());
        }
    }
    return m_known[id] = std::move(values);
}

} // namespace ulpscope
