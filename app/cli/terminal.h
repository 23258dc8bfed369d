#pragma once

#include "core/measuring/runner/runner.h"

#include <thread>

namespace ulpscope::cli {

/// Turns the first Ctrl-C or SIGTERM into a request to stop, so that what was measured is still printed and saved.
class InterruptWatch {
public:
    InterruptWatch();
    ~InterruptWatch();

    std::stop_token token() const { return m_stop.get_token(); }

private:
    std::stop_source m_stop;
    std::jthread m_watcher;
};

/// One line on standard error: rewritten in place on a terminal, and repeated now and then in a log.
class ProgressLine {
public:
    ~ProgressLine();
    void show(const Progress& progress);
    void show(const std::string& line);

private:
    Stopwatch m_sinceShown;
    bool m_needsErasing = false;
};

} // namespace ulpscope::cli
