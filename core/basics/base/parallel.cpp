#include "core/basics/base/parallel.h"

#include "core/basics/base/error.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace ulpscope {

unsigned coreCount()
{
    static const unsigned cores = std::max(1U, std::thread::hardware_concurrency());
    return cores;
}

void parallelFor(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& work,
                 const std::stop_token& stop)
{
    std::atomic<std::size_t> next = 0;
    const std::size_t slices = (count + grain - 1) / grain;
    concurrently(std::min<std::size_t>(coreCount(), slices), [&](std::size_t) {
        for (std::size_t begin = next.fetch_add(grain); begin < count; begin = next.fetch_add(grain)) {
            throwIfStopped(stop);
            work(begin, std::min(count, begin + grain));
        }
    });
}

void concurrently(std::size_t count, const std::function<void(std::size_t)>& work)
{
    std::vector<std::future<void>> others;
    for (std::size_t i = 1; i < count; ++i) {
        others.push_back(std::async(std::launch::async, std::cref(work), i));
    }
    if (count > 0) {
        work(0);
    }
    for (auto& other : others) {
        other.get();
    }
}

void throwIfStopped(const std::stop_token& stop)
{
    if (stop.stop_requested()) {
        throw Cancelled();
    }
}

} // namespace ulpscope
