#pragma once

#include <CLI/CLI.hpp>

namespace ulpscope::cli {

/// One value each time it is given, so that it cannot swallow a formula that follows.
template <typename Value>
CLI::Option* addRepeatable(CLI::App& command, const std::string& name, std::vector<Value>& values,
                           const std::string& valueName, const std::string& help)
{
    return command.add_option(name, values, help + " Repeatable.")->allow_extra_args(false)->type_name(valueName);
}

} // namespace ulpscope::cli
