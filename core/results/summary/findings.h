#pragma once

#include "core/records/run/run.h"

namespace ulpscope {

struct Finding {
    enum class Severity : std::uint8_t { Fine, Warning, Fault };

    Severity severity = Severity::Fine;
    std::string sentence;
    /// The cells that show it best, the most telling first. There may be none.
    std::vector<CellKey> cells;
    bool isAnswer = false; ///< It is the conclusion of one of the run's explanations, drifts or pieces of advice.
};

/// What a run shows, in plain sentences, the most important first. There is always at least one.
std::vector<Finding> findingsOf(const Run& run);

} // namespace ulpscope
