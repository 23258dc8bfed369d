#pragma once

#include "ui/state/work.h"

namespace ulpscope::ui {

/// What a piece of work shows until its owner chooses.
struct FirstView {
    std::array<Side, 2> sides;
    std::string violations;             ///< A sentence about all of them, if there are any.
    std::optional<FunctionId> function; ///< Nothing if no function stands out until A and B are compared.
};

/// A run's worst problem beside a device that lacks it. Else its two most unlike devices; or the machine's, for new
/// work.
FirstView firstViewOf(const Work& work);

} // namespace ulpscope::ui
