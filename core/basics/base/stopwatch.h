#pragma once

#include <chrono>

namespace ulpscope {

using Seconds = std::chrono::duration<double>;

class Stopwatch {
public:
    Seconds elapsed() const { return std::chrono::steady_clock::now() - m_start; }

private:
    std::chrono::steady_clock::time_point m_start = std::chrono::steady_clock::now();
};

} // namespace ulpscope
