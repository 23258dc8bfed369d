#pragma once

#include <cstddef>
#include <functional>
#include <stop_token>

namespace ulpscope {

unsigned coreCount();

/// Calls `work(begin, end)` for slices of `grain` indices covering [0, count), on all cores.
/// Rethrows the first exception, and throws Cancelled once `stop` is triggered.
void parallelFor(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& work,
                 const std::stop_token& stop = {});

/// Calls `work(i)` for each i below `count`, each on a thread of its own. Rethrows the first exception.
void concurrently(std::size_t count, const std::function<void(std::size_t)>& work);

void throwIfStopped(const std::stop_token& stop);

} // namespace ulpscope
