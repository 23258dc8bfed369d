#include "core/measuring/rewrite/term.h"

#include "core/basics/base/enum_names.h"

#include <algorithm>
#include <bit>
#include <unordered_set>

namespace ulpscope {

const LibraryFunction& functionOf(TermOp op)
{
    static const auto functions = [] {
        std::vector<const LibraryFunction*> all;
        for (const char* name : enumNames(TermOp{})) {
            all.push_back(findLibraryFunction(OperationName(name)));
        }
        return all;
    }();
    return *functions[static_cast<std::size_t>(op)];
}

Wide valueOf(TermOp op, std::span<const Wide> arguments)
{
    std::array<const Wide*, 3> pointers{};
    for (std::size_t i = 0; i < arityOf(op); ++i) {
        pointers[i] = &arguments[i];
    }
    Wide value = 0;
    functionOf(op).in<Wide>()(pointers.data(), &value, 1);
    return value;
}

std::size_t TermHash::operator()(const TermNode& term) const
{
    std::uint64_t hash = std::bit_cast<std::uint64_t>(static_cast<double>(term.value)) + static_cast<unsigned>(term.op);
    for (const TermId operand : term.operands) {
        hash = (std::rotl(hash, 23) ^ static_cast<std::uint64_t>(operand)) * 0x9e3779b97f4a7c15;
    }
    return hash;
}

TermId Terms::make(TermOp op, std::array<TermId, 3> operands)
{
    constexpr std::uint32_t largestSize = 1'000'000; // Statements can double a tree at each line.
    if (isCommutative(op) && operands[1] < operands[0]) {
        std::swap(operands[0], operands[1]);
    }
    TermNode term{.op = op, .size = weightOf(op)};
    for (std::size_t i = 0; i < arityOf(op); ++i) {
        term.operands[i] = operands[i];
        term.size = std::min(largestSize, term.size + (*this)[operands[i]].size);
    }
    return intern(term);
}

std::vector<TermId> Terms::subterms(TermId root) const
{
    std::vector<TermId> found;
    std::unordered_set<TermId> seen;
    const auto visit = [&](const auto& self, TermId id) -> void {
        if (seen.insert(id).second) {
            for (const TermNode term = (*this)[id]; const TermId argument : term.arguments()) {
                self(self, argument);
            }
            found.push_back(id);
        }
    };
    visit(visit, root);
    return found;
}

TermId Terms::transformed(TermId root, const std::function<TermId(TermId, TermId)>& change)
{
    std::unordered_map<TermId, TermId> changed;
    for (const TermId id : subterms(root)) {
        TermNode term = (*this)[id];
        for (std::size_t i = 0; i < arityOf(term.op); ++i) {
            term.operands[i] = changed.at(term.operands[i]);
        }
        changed[id] = change(id, arityOf(term.op) == 0 ? id : make(term.op, term.operands));
    }
    return changed.at(root);
}

TermId Terms::intern(const TermNode& term)
{
    const auto [entry, isNew] = m_ids.try_emplace(term, static_cast<TermId>(m_terms.size()));
    if (isNew) {
        m_terms.push_back(term);
    }
    return entry->second;
}

} // namespace ulpscope
