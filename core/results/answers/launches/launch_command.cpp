#include "core/results/answers/launches/launch_command.h"

#include "core/measuring/arguments/launch_choices.h"
#include <algorithm>

namespace ulpscope {

Words launchFlags(const Launch& launch)
{
    Words flags{flag("name", launch.kernel), flag("global", workSizeText(launch.global))};
    for (const auto& [name, size] : {std::pair("local", &launch.local), {"offset", &launch.offset}}) {
        if (!size->empty()) {
            flags.push_back(flag(name, workSizeText(*size)));
        }
    }
    if (launch.sharedBytes > 0) {
        flags.push_back(flag("shared", std::to_string(launch.sharedBytes)));
    }
    for (const Argument& argument : launch.arguments) {
        flags.push_back(flag("arg", argument.parameter.name + "=" + argument.spelling));
    }
    for (const std::string& own : launch.source->flags) {
        if (own.starts_with("-D") || own.starts_with("-I")) {
            flags.push_back(flag(own[1] == 'D' ? "define" : "include", own.substr(2)));
        }
    }
    return flags;
}

bool isSpelledOut(const Launch& launch)
{
    return std::ranges::none_of(launch.arguments, [](const Argument& argument) { return argument.spelling.empty(); });
}

} // namespace ulpscope
