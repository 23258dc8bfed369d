#pragma once

#include "core/run/run.h"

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

/// Throws InputError.
Plan planFor(const Request& request);

} // namespace ulpscope
