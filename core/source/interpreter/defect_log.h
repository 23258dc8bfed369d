#pragma once

#include "core/records/launch/defect.h"
#include "core/source/interpreter/program.h"
#include "core/source/interpreter/value.h"

#include <map>
#include <unordered_map>

namespace ulpscope::interpreter {

/// The label of memory that nothing was stored in. No register has it.
inline constexpr Label neverWritten = 1;

/// The defects that were met, and the labels that follow their values through a kernel.
class DefectLog {
public:
    struct Site {
        Defect::Kind kind = Defect::Kind::Race;
        bool isWrite = false;
        LineIndex line = 0;
        LineIndex otherLine = 0;
        std::size_t region = 0;

        auto operator<=>(const Site&) const = default;
    };

    explicit DefectLog(const Program& program) : m_program(program) {}

    /// The label of the defect at a site, which `describe` completes if it is new.
    template <typename Describe>
    Label note(const Site& site, const Describe& describe)
    {
        const auto known = m_labelsOfSites.find(site);
        return known != m_labelsOfSites.end() ? known->second : add(site, describe());
    }

    [[gnu::always_inline]] Label merged(Label first, Label second)
    {
        return first == 0 || second == 0 || first == second ? first | second : united(first, second);
    }

    /// A value with this label was stored in an output, or decided a branch or where something is stored.
    [[gnu::always_inline]] void use(Label label)
    {
        if (label != 0 && !m_sets[label].isUsed) {
            markUsed(label);
        }
    }
    bool isUsed(Label label) const { return m_sets[label].isUsed; }

    /// By line. Uninitialised data that nothing used is left out.
    std::vector<Defect> defects() const;

private:
    struct Set {
        std::vector<Label> members; ///< The labels of its defects, in order.
        bool isUsed = false;
    };

    Label add(const Site& site, Defect defect);
    Label united(Label first, Label second);
    void markUsed(Label label);

    const Program& m_program;
    std::vector<Set> m_sets{2};
    std::map<Label, Defect> m_defects;
    std::map<std::vector<Label>, Label> m_labelsOfMembers;
    std::map<Site, Label> m_labelsOfSites;
    std::unordered_map<std::uint32_t, Label> m_unions;
};

} // namespace ulpscope::interpreter
