#pragma once

#include "core/recording/spool/spool.h"

#include <chrono>
#include <memory>

namespace ulpscope::recorder {

/// Null if this process is not being recorded.
const spool::Spool* theSpool();

/// Runs a step of recording. Whatever goes wrong in it, the program carries on.
template <typename Step>
void ifRecording(const Step& step) noexcept
{
    try {
        if (const spool::Spool* spool = theSpool()) {
            step(*spool);
        }
    } catch (const std::exception&) {
        return;
    }
}

/// A buffer's or an image's contents, on their way from the device to the spool.
struct Snapshot {
    explicit Snapshot(std::uint64_t byteCount)
        : data(std::make_unique_for_overwrite<std::byte[]>(byteCount)), size(byteCount)
    {
    }

    std::unique_ptr<std::byte[]> data;
    std::uint64_t size;
};

/// One launch's entries in the spool, for either API. It decides whether the launch's data is kept.
class LaunchLog {
public:
    /// Lists the launch. Its `omission` is an obstacle that is known already.
    LaunchLog(const spool::Spool& spool, spool::Started launch);
    LaunchLog(const LaunchLog&) = delete;
    LaunchLog& operator=(const LaunchLog&) = delete;
    ~LaunchLog();

    bool keepsData() const { return m_keepsData; }
    /// Sets aside room for the launch's storage, before and after. If there is none, it abandons the data.
    bool reserve(std::uint64_t storageBytes);
    void writeInputs(std::vector<spool::Argument> arguments, const std::vector<Snapshot>& storage);
    void writeOutputs(const std::vector<Snapshot>& storage);
    /// A later launch of the kernel may be kept instead.
    void abandon(Omission omission, int error = 0);

private:
    Omission choose(const spool::Started& launch);
    std::optional<std::vector<spool::Blob>> store(const std::vector<Snapshot>& storage);

    const spool::Spool& m_spool;
    std::uint64_t m_index;
    bool m_keepsData = false;
    spool::Counters::Count* m_kept = nullptr; ///< The count that it was added to.
    std::uint64_t m_reserved = 0;
    std::uint64_t m_written = 0;
};

/// Waits until `isDone`, but no longer than `patience`. The recorder never waits in a driver, because the work may
/// depend on something that the program does next.
bool waitUntil(const std::function<bool()>& isDone, std::chrono::milliseconds patience);

} // namespace ulpscope::recorder
