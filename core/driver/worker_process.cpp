#include "core/driver/worker_process.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <csignal>
#include <cstring>
#include <filesystem>
#include <utility>

#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ulpscope {
namespace {

constexpr std::chrono::milliseconds pollInterval{20};

std::vector<char*> pointersTo(std::vector<std::string>& strings)
{
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (std::string& text : strings) {
        pointers.push_back(text.data());
    }
    pointers.push_back(nullptr);
    return pointers;
}

std::vector<std::string> workerEnvironment()
{
    std::vector<std::string> variables;
    for (char** variable = environ; *variable; ++variable) {
        variables.emplace_back(*variable);
    }
    if (const std::string devices = defaultRusticlDevices(); !devices.empty()) {
        variables.push_back("RUSTICL_ENABLE=" + devices);
    }
    return variables;
}

/// The worker leads a process group of its own, so that Ctrl-C spares it and killing it takes its children too.
pid_t spawnWorker(const std::string& library, int socket, int memory, int output)
{
    const std::string program = std::filesystem::read_symlink("/proc/self/exe").replace_filename("ulpscope-worker");
    std::vector<std::string> arguments{program, library, std::to_string(socket), std::to_string(memory)};
    std::vector<std::string> environment = workerEnvironment();

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, socket, socket);
    posix_spawn_file_actions_adddup2(&files, memory, memory);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

    pid_t process = 0;
    const int error = posix_spawn(&process, program.c_str(), &files, &attributes, pointersTo(arguments).data(),
                                  pointersTo(environment).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    if (error != 0) {
        throw DeviceFailure(Status::Crashed, fmt::format("Cannot start {}: {}.", program, std::strerror(error)));
    }
    return process;
}

} // namespace

std::string defaultRusticlDevices()
{
    return std::getenv("RUSTICL_ENABLE") ? "" : "llvmpipe,radeonsi,iris,nouveau,panfrost,freedreno,asahi";
}

void WorkerProcess::File::reset(int descriptor)
{
    if (m_descriptor >= 0) {
        close(m_descriptor);
    }
    m_descriptor = descriptor;
}

WorkerProcess::WorkerProcess(const std::string& library, Seconds timeout, std::stop_token stop)
    : m_timeout(timeout),
      m_stop(std::move(stop)),
      m_memoryFile(memfd_create("ulpscope-values", MFD_CLOEXEC)),
      m_output(memfd_create("ulpscope-driver-output", MFD_CLOEXEC)),
      m_memory(m_memoryFile)
{
    std::array<int, 2> ends{};
    if (m_memoryFile < 0 || m_output < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw DeviceFailure(Status::Crashed, fmt::format("Cannot start a worker: {}.", std::strerror(errno)));
    }
    m_socket.reset(ends[0]);
    const File workersEnd(ends[1]);
    m_process = spawnWorker(library, workersEnd, m_memoryFile, m_output);
}

WorkerProcess::~WorkerProcess()
{
    kill();
}

protocol::Reply WorkerProcess::ask(const protocol::Request& request)
{
    start(request);
    return finish();
}

void WorkerProcess::start(const protocol::Request& request)
{
    if (!protocol::send(m_socket, protocol::encode(request))) {
        reportDeath();
    }
}

protocol::Reply WorkerProcess::finish()
{
    const Stopwatch waiting;
    for (pollfd watch{m_socket, POLLIN, 0}; m_stop.stop_requested() || poll(&watch, 1, pollInterval.count()) <= 0;) {
        if (m_stop.stop_requested()) {
            kill();
            throw Cancelled();
        }
        if (waiting.elapsed() > m_timeout) {
            kill();
            throw DeviceFailure(Status::Timeout,
                                fmt::format("The driver did not answer within {:g} s.", m_timeout.count()));
        }
    }
    const std::optional<std::string> message = protocol::receive(m_socket);
    if (!message) {
        reportDeath();
    }
    protocol::Reply reply = protocol::decodeReply(*message);
    if (reply.isBuildError) {
        throw DeviceFailure(Status::BuildFailed, trimmed(reply.error));
    }
    if (!reply.error.empty()) {
        kill(); // A driver that has failed once is not to be trusted with the next cell.
        throw DeviceFailure(Status::Crashed, reply.error);
    }
    return reply;
}

int WorkerProcess::kill()
{
    int status = 0;
    if (const pid_t process = std::exchange(m_process, 0); process > 0) {
        ::kill(-process, SIGKILL);
        while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
        }
    }
    return status;
}

void WorkerProcess::reportDeath()
{
    // Its socket closes only once its exit status is fixed, so this kill cannot disguise the cause.
    const int status = kill();
    const std::string cause = WIFSIGNALED(status)
                                  ? fmt::format("crashed ({})", sigdescr_np(WTERMSIG(status)))
                                  : fmt::format("ended its process with status {}", WEXITSTATUS(status));
    const std::string output = lastOutput();
    throw DeviceFailure(Status::Crashed,
                        fmt::format("The driver {}.{}", cause, output.empty() ? "" : " Its last output:\n" + output));
}

std::string WorkerProcess::lastOutput() const
{
    constexpr off_t mostBytes = 1500;
    std::string text(mostBytes, '\0');
    const off_t start = std::max<off_t>(0, lseek(m_output, 0, SEEK_END) - mostBytes);
    text.resize(std::max<ssize_t>(0, pread(m_output, text.data(), text.size(), start)));
    return trimmed(text);
}

} // namespace ulpscope
