#pragma once

#include "core/basics/number/column.h"
#include "core/math/formula/formula.h"
#include "core/measuring/rewrite/term.h"

#include <map>
#include <optional>
#include <stop_token>
#include <string>

namespace ulpscope {

/// The term of a formula of the catalogue, given those of its inputs. Nothing if it has a part that no term has.
std::optional<TermId> termOfDefinition(Terms& terms, const Formula& definition, std::span<const TermId> inputs);

/// A user's formula as a term. Whatever is not real arithmetic, such as an integer, is a leaf, as the inputs are.
class FormulaTerms {
public:
    /// The formula must outlive it.
    FormulaTerms(const Formula& formula, Width width);

    Terms& terms() { return m_terms; }
    const Terms& terms() const { return m_terms; }
    TermId root() const { return m_termOf[m_formula.outputs.front().node.value]; }

    /// A column of IEEE values for each leaf.
    Table leafValues(const Table& inputs, const std::stop_token& stop) const;

    /// The column of the inputs that a leaf is, if it is one.
    std::optional<std::size_t> columnOf(TermId leaf) const;

    /// The formula with another result. What is unchanged keeps its spelling, and a statement keeps its name if
    /// `replaced` says that a part of the result stands for it.
    std::string textWith(TermId result, const std::map<TermId, TermId>& replaced) const;

private:
    const Formula& m_formula;
    Width m_width;
    Terms m_terms;
    std::vector<TermId> m_termOf;
    std::vector<NodeId> m_leaves;
};

} // namespace ulpscope
