#pragma once

#include "core/records/run/launch_drift.h"

#include <functional>

class QWidget;

namespace ulpscope::ui {

/// Asks which output to feed back into which input, and how often. It returns at once.
void askToFeedBack(QWidget& parent, const MeasuredLaunch& measured,
                   const std::function<void(const std::vector<Feed>&, std::size_t)>& use);

} // namespace ulpscope::ui
