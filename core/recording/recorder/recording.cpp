#include "core/recording/recorder/recording.h"

#include "core/basics/os/recorder_environment.h"
#include "core/basics/os/wildcards.h"

#include <algorithm>
#include <cstdlib>
#include <thread>
#include <utility>

namespace ulpscope::recorder {
namespace {

/// Kernels of one name count apart if they were built from different source or options. Null if the table is full.
spool::Counters::Count* keptCountOf(spool::Counters& counters, const spool::Started& launch)
{
    const std::uint64_t key = std::hash<std::string>()(launch.kernel + launch.program.value + launch.device.value) | 1;
    for (std::size_t step = 0; step < counters.kernels.size(); ++step) {
        spool::Counters::Kernel& slot = counters.kernels[(key / 2 + step) % counters.kernels.size()];
        if (std::uint64_t held = 0; slot.key.compare_exchange_strong(held, key) || held == key) {
            return &slot.kept;
        }
    }
    return nullptr;
}

/// Adds to a count, unless that would take it past `most`.
bool addWithin(spool::Counters::Count& count, std::uint64_t amount, std::uint64_t most)
{
    for (std::uint64_t seen = count; seen + amount <= most;) {
        if (count.compare_exchange_weak(seen, seen + amount)) {
            return true;
        }
    }
    return false;
}

/// As in "scale" for "filters::scale<float>".
std::string unqualified(const std::string& kernel)
{
    const std::string name = kernel.substr(0, kernel.find('<'));
    return name.substr(name.rfind(':') + 1);
}

} // namespace

const spool::Spool* theSpool()
{
    // Like all of the recorder's state it is never destroyed, since other threads may call in while the program exits.
    static const spool::Spool* const spool = []() -> const spool::Spool* {
        try {
            const char* folder = secure_getenv(platform::spoolVariable);
            return folder ? new spool::Spool(folder) : nullptr;
        } catch (const std::exception&) {
            return nullptr;
        }
    }();
    return spool;
}

LaunchLog::LaunchLog(const spool::Spool& spool, spool::Started launch)
    : m_spool(spool), m_index(spool.counters().launches++)
{
    if (m_index < spool::mostLaunches) {
        launch.omission = choose(launch);
        m_keepsData = launch.omission == Omission::None;
        m_spool.append({m_index, std::move(launch)});
    }
}

LaunchLog::~LaunchLog()
{
    m_spool.counters().bytes -= m_reserved - m_written;
}

Omission LaunchLog::choose(const spool::Started& launch)
{
    const spool::Settings& settings = m_spool.settings();
    const auto matches = [&](const std::string& pattern) { return platform::matchesPattern(launch.kernel, pattern); };
    const bool isNamed = std::ranges::count(settings.launches, m_index) > 0;
    if (!isNamed && (settings.kernelPatterns.empty() ? !settings.launches.empty()
                                                     : std::ranges::none_of(settings.kernelPatterns, matches))) {
        return Omission::NotChosen;
    }
    if (launch.program.value.empty() && settings.givenSource.find(unqualified(launch.kernel)) == std::string::npos) {
        return Omission::NoSource;
    }
    if (launch.omission != Omission::None || isNamed) {
        return launch.omission;
    }
    spool::Counters::Count* kept = keptCountOf(m_spool.counters(), launch);
    if (!kept || !addWithin(*kept, 1, settings.first)) {
        return kept ? Omission::AfterFirst : Omission::Budget;
    }
    m_kept = kept;
    return Omission::None;
}

bool LaunchLog::reserve(std::uint64_t storageBytes)
{
    const std::uint64_t bytes = 2 * storageBytes;
    const bool hasRoom = m_spool.hasRoomFor(bytes);
    if (hasRoom && storageBytes <= maxLaunchBytes &&
        addWithin(m_spool.counters().bytes, bytes, m_spool.settings().budget)) {
        m_reserved = bytes;
    } else {
        abandon(hasRoom || bytes > m_spool.settings().budget ? Omission::Budget : Omission::DiskFull);
    }
    return m_keepsData;
}

std::optional<std::vector<spool::Blob>> LaunchLog::store(const std::vector<Snapshot>& storage)
try {
    std::vector<spool::Blob> blobs(storage.size());
    std::ranges::transform(storage, blobs.begin(), [&](const Snapshot& snapshot) {
        return m_spool.store({snapshot.data.get(), snapshot.size}, &m_written);
    });
    return blobs;
} catch (const std::system_error&) {
    abandon(Omission::DiskFull);
    return std::nullopt;
}

void LaunchLog::writeInputs(std::vector<spool::Argument> arguments, const std::vector<Snapshot>& storage)
{
    if (auto blobs = m_keepsData ? store(storage) : std::nullopt) {
        m_spool.append({m_index, spool::Inputs{std::move(arguments), std::move(*blobs)}});
    }
}

void LaunchLog::writeOutputs(const std::vector<Snapshot>& storage)
{
    if (auto blobs = m_keepsData ? store(storage) : std::nullopt) {
        m_spool.append({m_index, spool::Outputs{std::move(*blobs)}});
    }
}

void LaunchLog::abandon(Omission omission, int error)
{
    if (m_kept) {
        --*std::exchange(m_kept, nullptr);
    }
    if (std::exchange(m_keepsData, false) || (omission == Omission::Refused && m_index < spool::mostLaunches)) {
        m_spool.append({m_index, spool::Abandoned{omission, error}});
    }
}

bool waitUntil(const std::function<bool()>& isDone, std::chrono::milliseconds patience)
{
    using namespace std::chrono_literals;
    const auto start = std::chrono::steady_clock::now();
    while (!isDone()) {
        const std::chrono::nanoseconds waited = std::chrono::steady_clock::now() - start;
        if (waited >= patience) {
            return false;
        }
        std::this_thread::sleep_for(std::clamp<std::chrono::nanoseconds>(waited / 16, 20us, 5ms));
    }
    return true;
}

} // namespace ulpscope::recorder
