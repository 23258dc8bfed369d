#pragma once

#include "core/measuring/rewrite/error_bound.h"
#include "core/measuring/rewrite/term.h"

#include <map>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace ulpscope {

/// One way to compute a value.
struct BoundedForm {
    TermId term{};
    Ball ball;
    std::string_view remedy; ///< What led to it; empty if nothing has a name.
};

/// Classes of terms that are equal at one input and near it. Each class knows which of its forms has the smallest error
/// bound there, for its length.
class EGraph {
public:
    enum class ClassId : std::uint32_t {};

    struct Member {
        TermId term;
        std::string_view remedy;
        bool isSplit = false;
        std::optional<Ball> sealed; ///< The bound of a term that is to be taken whole, and not looked into.
        std::uint32_t evaluatedAt = 0;
    };

    /// The parts of `start` that are within `aim` ULP stay as they are.
    EGraph(Terms& terms, std::vector<Ball> leaves, TermId start, double aim);

    ClassId root() const { return find(m_root); }
    std::size_t size() const { return m_classOf.size(); }

    ClassId add(TermId term);

    /// Puts a term in a class, unless its value shows that it does not belong there.
    void equate(ClassId id, const Member& member);

    /// Merges the classes that have become congruent, and finds the best forms again.
    void rebuild();

    ClassId find(ClassId id) const;
    ClassId classOf(TermId term) const { return find(m_classOf.at(term)); }
    const std::vector<Member>& members(ClassId id) const { return at(id).members; }
    TermId shortest(ClassId id) const { return at(id).shortest; }
    const BoundedForm& best(ClassId id) const { return at(id).best; }
    bool isAccurate(ClassId id) const { return best(id).ball.ulps(m_terms.type()) <= m_aim; }

    /// Whether the member's own operation loses the accuracy, rather than its arguments.
    bool isSourceOfError(const Member& member) const;

    /// The classes that the root needs at this input, nearest first. With `onlyInaccurate`, as far as its error
    /// reaches.
    std::vector<ClassId> reachable(bool onlyInaccurate) const;

    /// The root's best form, and others that differ from it in one place. `replaced` learns which part of `start` each
    /// of their parts stands for.
    std::vector<BoundedForm> goodForms(std::map<TermId, TermId>& replaced);

private:
    struct Class {
        std::vector<Member> members;
        TermId shortest;
        BoundedForm best;
        double score = 0;
        std::uint32_t changedAt = 0;
        std::optional<TermId> original;
        bool isFixed = false;
    };

    /// A form before its term is made.
    struct Estimate {
        Ball ball;
        double score = 0;
    };

    const Class& at(ClassId id) const { return m_classes[static_cast<std::size_t>(find(id))]; }
    Class& at(ClassId id) { return m_classes[static_cast<std::size_t>(find(id))]; }

    TermNode signatureOf(TermId term) const;
    bool isTaken(const TermNode& term, std::size_t argument) const;
    Estimate estimate(const Member& member) const;
    BoundedForm formOf(const Member& member, const Ball& ball);
    bool improve(Class& owner, Member& member);
    void merge(ClassId first, ClassId second);

    Terms& m_terms;
    std::vector<Ball> m_leaves;
    double m_aim;
    ClassId m_root{};
    std::vector<Class> m_classes;
    mutable std::vector<ClassId> m_parents;
    std::unordered_map<TermId, ClassId> m_classOf;
    std::unordered_map<TermId, ClassId> m_classOfForm;
    std::unordered_map<TermNode, ClassId, TermHash> m_signatures;
    std::uint32_t m_clock = 0;
};

} // namespace ulpscope
