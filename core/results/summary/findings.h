#pragma once

#include "core/records/run/run.h"

namespace ulpscope {

struct Finding {
    enum class Severity : std::uint8_t { Fine, Warning, Fault };

    Severity severity = Severity::Fine;
    std::string sentence;
    /// The cells that show it best, the most telling first. There may be none.
    std::vector<CellKey> cells;
    bool isAnswer = false; ///< It is the conclusion of one of the run's answers.
};

/// What a run's cells show, in plain sentences, the most important first. findingsOf() adds the answers.
std::vector<Finding> cellFindings(const Run& run);

} // namespace ulpscope
