#include "app/cli/terminal.h"

#include "core/report/wording.h"

#include <fmt/core.h>

#include <atomic>
#include <condition_variable>
#include <csignal>

#include <unistd.h>

namespace ulpscope::cli {
namespace {

constexpr std::array stopSignals{SIGINT, SIGTERM};
constexpr const char* eraseLine = "\r\033[K";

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

InterruptWatch::InterruptWatch()
    : m_watcher([this](const std::stop_token& done) {
          // A signal handler may not touch a stop source itself.
          std::mutex mutex;
          std::unique_lock lock(mutex);
          std::condition_variable_any sleeper;
          while (!done.stop_requested()) {
              if (sleeper.wait_for(lock, done, std::chrono::milliseconds(20), [] { return interrupted.load(); })) {
                  m_stop.request_stop();
                  return;
              }
          }
      })
{
    for (const int signal : stopSignals) {
        std::signal(signal, noteInterrupt);
    }
}

InterruptWatch::~InterruptWatch()
{
    for (const int signal : stopSignals) {
        std::signal(signal, SIG_DFL);
    }
}

ProgressLine::~ProgressLine()
{
    if (m_needsErasing) {
        std::fputs(eraseLine, stderr);
    }
}

void ProgressLine::show(const Progress& progress)
{
    const bool isTerminal = isatty(STDERR_FILENO) != 0;
    if (m_sinceShown.elapsed() < Seconds(isTerminal ? 0.1 : 10)) {
        return;
    }
    m_sinceShown = {};
    m_needsErasing = isTerminal;
    // Advice chooses its cells as it goes, so it has no total.
    const std::string total = progress.cellsInAll > 0 ? fmt::format(" of {}", progress.cellsInAll) : "";
    fmt::print(stderr, "{}{}{} cells{}: {:.50}{}", isTerminal ? eraseLine : "", progress.cellsDone, total,
               progress.timeLeft ? ", about " + durationText(*progress.timeLeft) + " left" : "", progress.activity,
               isTerminal ? "" : "\n");
}

} // namespace ulpscope::cli
