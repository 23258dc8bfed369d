#include "core/source/interpreter/defect_log.h"

#include <algorithm>
#include <tuple>

namespace ulpscope::interpreter {
namespace {

constexpr std::size_t mostLabels = std::numeric_limits<Label>::max();

} // namespace

Label DefectLog::add(const Site& site, Defect defect)
{
    if (m_sets.size() == mostLabels) {
        return 0;
    }
    const auto label = static_cast<Label>(m_sets.size());
    m_sets.push_back({{label}});
    defect.kind = site.kind;
    defect.isWrite = site.isWrite;
    defect.line = m_program.lines[site.line];
    if (site.otherLine != 0) {
        defect.otherLine = m_program.lines[site.otherLine];
    }
    m_defects[label] = std::move(defect);
    return m_labelsOfSites[site] = m_labelsOfMembers[{label}] = label;
}

Label DefectLog::united(Label first, Label second)
{
    Label& label = m_unions[std::uint32_t{first} << 16 | second];
    if (label != 0) {
        return label;
    }
    std::vector<Label> members;
    std::ranges::set_union(m_sets[first].members, m_sets[second].members, std::back_inserter(members));
    if (const auto known = m_labelsOfMembers.find(members); known != m_labelsOfMembers.end()) {
        return label = known->second;
    }
    if (m_sets.size() >= mostLabels / 2) {
        // What can no longer be followed may reach an output. But uninitialised data counts only once it does.
        for (const Label member : m_sets[second].members) {
            use(m_defects[member].kind == Defect::Kind::Uninitialised ? 0 : member);
        }
        return label = first;
    }
    m_sets.push_back({members});
    return label = m_labelsOfMembers[members] = static_cast<Label>(m_sets.size() - 1);
}

void DefectLog::markUsed(Label label)
{
    m_sets[label].isUsed = true;
    for (const Label member : m_sets[label].members) {
        m_sets[member].isUsed = true;
    }
}

std::vector<Defect> DefectLog::defects() const
{
    std::map<std::tuple<SourceLine, Defect::Kind, std::string>, Defect> distinct;
    for (const auto& [label, defect] : m_defects) {
        const auto [entry, isNew] = distinct.try_emplace({defect.line, defect.kind, defect.memory}, defect);
        if (isNew || (isUsed(label) && !entry->second.reachesOutput)) {
            entry->second = defect;
            entry->second.reachesOutput = isUsed(label);
        }
    }
    std::vector<Defect> defects;
    for (const auto& [key, defect] : distinct) {
        // A read that only came before its write is the race's doing.
        const auto race = distinct.find({defect.line, Defect::Kind::Race, defect.memory});
        const bool isExplained = race != distinct.end() && race->second.reachesOutput;
        if (defect.kind != Defect::Kind::Uninitialised || (defect.reachesOutput && !isExplained)) {
            defects.push_back(defect);
        }
    }
    return defects;
}

} // namespace ulpscope::interpreter
