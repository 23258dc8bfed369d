#pragma once

#include "core/measuring/judging/assessment.h"
#include "core/records/run/run.h"

#include <list>

namespace ulpscope {

/// The inputs at which a cell keeps results, in ascending order, and those results.
struct StoredSamples {
    Table inputs;
    Results results;

    /// The cell must have figures. Throws InputError for a damaged run.
    static StoredSamples of(const Probe& probe, const Cell& cell);
};

/// Judges stored cells again, sample by sample, for charts and drill-down. It needs no device, and remembers the last
/// few references. Safe to use from several threads.
class Inspector {
public:
    /// The cell must have figures. Its samples are in ascending order. `scale` replaces the cell's own, as it must for
    /// a finer look at part of a range.
    std::shared_ptr<const Assessment> assess(const Plan& plan, const Cell& cell, const std::stop_token& stop = {},
                                             std::optional<double> scale = {});

    /// The figures of the stored results. What only the measuring could know, such as times and the counts of a sweep,
    /// stays.
    Figures judge(const Plan& plan, const Cell& cell, const std::stop_token& stop = {});

private:
    struct ReferenceKey {
        std::string formula;
        Syntax syntax;
        std::string ownKernel; ///< A probe with one has other inputs than its formula alone.
        ScalarType type;
        Width lanes;
        InputSet inputs;
        PackedTable extraInputs;

        bool operator==(const ReferenceKey&) const = default;
    };
    struct Remembered {
        ReferenceKey key;
        std::shared_ptr<const Reference> reference;
        std::vector<std::size_t> order; ///< Of the generated and extra samples together; empty without extras.
    };

    Remembered referenceFor(const Probe& probe, const Cell& cell, const std::stop_token& stop);

    std::mutex m_mutex;
    std::list<Remembered> m_recent;
};

} // namespace ulpscope
