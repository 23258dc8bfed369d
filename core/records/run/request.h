#pragma once

#include "core/records/run/run.h"

namespace ulpscope {

/// What a person asked for, in the window or on the command line.
struct Request {
    std::vector<CatalogueEntry> entries;
    std::vector<Device> devices;
    /// Where these are empty, the first entry's suite decides.
    std::vector<ScalarType> types;
    std::vector<Width> widths;
    std::vector<OptionSet> optionSets;
    InputChoices inputs;
    Effort effort = Effort::Sample;
};

/// Turns a plan into one that tries every input. Its probes' generated samples become a small, even spread: that is
/// what audits a device's doubles, and what a saved run estimates differences from. A suite's probes with too many
/// inputs are dropped. Throws InputError if none is left, or if a user's formula has too many.
void makeExhaustive(Plan& plan);

/// Throws InputError if no input meets a probe's precondition. A file's rows must be in place by now.
void checkPreconditions(const Plan& plan);

/// Throws InputError.
Plan planFor(const Request& request);

} // namespace ulpscope
