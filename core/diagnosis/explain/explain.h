#pragma once

#include "core/records/run/question.h"

#include <stop_token>

namespace ulpscope {

/// With no subjects it starts no driver, and is quick. Throws InputError or Cancelled.
Explanation explain(const Question& question, const std::stop_token& stop = {});

/// Works out again what follows from the point and the devices' results: the references, the steps, the hazards, and
/// the origin of the observed value. It runs no driver. Throws InputError.
void deriveFacts(Explanation& explanation);

} // namespace ulpscope
