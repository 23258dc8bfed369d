#include "core/basics/os/recorder_environment.h"

#include <algorithm>
#include <sstream>

#include <unistd.h>

namespace ulpscope::platform {
namespace {

std::string valueIn(const std::vector<std::string>& environment, const std::string& name)
{
    const auto found = std::ranges::find_if(
        environment, [&](const std::string& variable) { return variable.starts_with(name + "="); });
    return found == environment.end() ? "" : found->substr(name.size() + 1);
}

} // namespace

std::vector<std::string> environmentWithoutRecorder()
{
    std::vector<std::string> environment;
    for (char** next = environ; *next; ++next) {
        std::string variable = *next;
        const bool namesRecorder = variable.find(recorderFileName) != std::string::npos;
        if (namesRecorder && variable.starts_with("LD_PRELOAD=")) {
            std::ranges::replace(variable, ':', ' ');
            std::istringstream libraries(variable.substr(variable.find('=') + 1));
            variable = "LD_PRELOAD=";
            for (std::string library; libraries >> library;) {
                variable += library.ends_with(recorderFileName) ? "" : library + " ";
            }
        }
        if (!variable.starts_with(std::string(spoolVariable) + "=") &&
            !(namesRecorder && variable.starts_with("CUDA_INJECTION64_PATH="))) {
            environment.push_back(std::move(variable));
        }
    }
    return environment;
}

void setVariable(std::vector<std::string>& environment, const std::string& variable)
{
    const std::string start = variable.substr(0, variable.find('=') + 1);
    std::erase_if(environment, [&](const std::string& other) { return other.starts_with(start); });
    environment.push_back(variable);
}

void addRecorder(std::vector<std::string>& environment, const std::filesystem::path& recorder,
                 const std::filesystem::path& spool)
{
    const auto putFirst = [&](const std::string& name, const std::string& item) {
        const std::string rest = valueIn(environment, name);
        setVariable(environment, name + "=" + item + (rest.empty() ? "" : ":" + rest));
    };
    putFirst("LD_PRELOAD", recorder);
    // A program built with the address sanitizer otherwise refuses to start behind a preloaded library.
    putFirst("ASAN_OPTIONS", "verify_asan_link_order=0");
    setVariable(environment, "CUDA_INJECTION64_PATH=" + recorder.string());
    setVariable(environment, std::string(spoolVariable) + "=" + spool.string());
}

} // namespace ulpscope::platform
