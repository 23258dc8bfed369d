#pragma once

#include "core/recording/spool/records.h"

namespace ulpscope {

/// The message is the omission's detail.
struct UntypedArgument : std::runtime_error {
    UntypedArgument(Omission reason, const std::string& detail) : std::runtime_error(detail), omission(reason) {}

    Omission omission;
};

/// Reads each argument's bytes as its parameter's type says. Throws UntypedArgument.
std::vector<Argument> typedArguments(const std::vector<spool::Argument>& recorded,
                                     const std::vector<Parameter>& parameters, Language language);

} // namespace ulpscope
