#pragma once

#include "core/base/stopwatch.h"
#include "core/driver/device_failure.h"
#include "core/worker/protocol.h"
#include "core/worker/shared_memory.h"

#include <stop_token>

#include <sys/types.h>

namespace ulpscope {

/// The value that a worker gets for RUSTICL_ENABLE, without which Rusticl hides its devices; empty if the user set it.
std::string defaultRusticlDevices();

/// A running ulpscope-worker with one driver in it. Destroying this kills it.
class WorkerProcess {
public:
    /// `timeout` applies to each request.
    WorkerProcess(const std::string& library, Seconds timeout, std::stop_token stop);
    WorkerProcess(const WorkerProcess&) = delete;
    WorkerProcess& operator=(const WorkerProcess&) = delete;
    ~WorkerProcess();

    SharedMemory& memory() { return m_memory; }
    bool isRunning() const { return m_process > 0; }

    /// These throw DeviceFailure or Cancelled. Only after a failed build is the worker still running.
    protocol::Reply ask(const protocol::Request& request);
    void start(const protocol::Request& request);
    protocol::Reply finish();
    /// Returns the wait status.
    int kill();

private:
    class File {
    public:
        explicit File(int descriptor = -1) : m_descriptor(descriptor) {}
        File(const File&) = delete;
        File& operator=(const File&) = delete;
        ~File() { reset(); }
        void reset(int descriptor = -1);
        operator int() const { return m_descriptor; }

    private:
        int m_descriptor;
    };

    [[noreturn]] void reportDeath();
    std::string lastOutput() const;

    Seconds m_timeout;
    std::stop_token m_stop;
    File m_socket;
    File m_memoryFile;
    File m_output;
    SharedMemory m_memory;
    pid_t m_process = 0;
};

} // namespace ulpscope
