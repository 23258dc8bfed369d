#include "core/basics/os/terminal.h"

#include <array>
#include <atomic>
#include <csignal>

#include <unistd.h>

namespace ulpscope::platform {
namespace {

constexpr std::array stopSignals{SIGINT, SIGTERM};

std::atomic<bool> interrupted = false;

void noteInterrupt(int signal)
{
    interrupted = true;
    // A second Ctrl-C ends the program at once. SIGTERM often comes twice: to the process, and to its group.
    if (signal == SIGINT) {
        std::signal(signal, SIG_DFL);
    }
}

} // namespace

bool isStandardErrorATerminal()
{
    return isatty(STDERR_FILENO) != 0;
}

void catchInterrupts()
{
    for (const int signal : stopSignals) {
        std::signal(signal, noteInterrupt);
    }
}

void releaseInterrupts()
{
    for (const int signal : stopSignals) {
        std::signal(signal, SIG_DFL);
    }
}

bool wasInterrupted()
{
    return interrupted;
}

} // namespace ulpscope::platform
