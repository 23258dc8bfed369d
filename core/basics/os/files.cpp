#include "core/basics/os/files.h"

#include <csignal>
#include <cstdlib>

#include <cerrno>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>
#include <utility>

namespace ulpscope::platform {

void syncFolder(const std::filesystem::path& folder)
{
    // The parent of a bare file name is empty.
    const int descriptor = open(folder.empty() ? "." : folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor >= 0) {
        fsync(descriptor);
        close(descriptor);
    }
}

void reportOversizedWrites()
{
    std::signal(SIGXFSZ, SIG_IGN);
}

void createPrivateFile(const std::filesystem::path& path)
{
    const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (descriptor < 0) {
        throw std::filesystem::filesystem_error("open", path, {errno, std::generic_category()});
    }
    close(descriptor);
}

int processId()
{
    return getpid();
}

std::optional<FileLock> FileLock::take(const std::filesystem::path& path, std::chrono::milliseconds patience)
{
    const auto deadline = std::chrono::steady_clock::now() + patience;
    for (;;) {
        const int descriptor = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
        if (descriptor < 0) {
            throw std::filesystem::filesystem_error("open", path, {errno, std::generic_category()});
        }
        // A file system without locks must not prevent saving. A file without links was removed by its last holder.
        struct stat state{};
        if ((flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) && fstat(descriptor, &state) == 0 &&
            state.st_nlink > 0) {
            return FileLock(path, descriptor);
        }
        close(descriptor);
        if (std::chrono::steady_clock::now() > deadline) {
            return std::nullopt;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
}

FileLock::FileLock(FileLock&& other) noexcept
    : m_path(std::move(other.m_path)), m_descriptor(std::exchange(other.m_descriptor, -1))
{
}

FileLock::~FileLock()
{
    if (m_descriptor >= 0) {
        unlink(m_path.c_str());
        close(m_descriptor);
    }
}

PrivateFolder::PrivateFolder(const std::filesystem::path& prefix)
{
    std::string name = std::filesystem::absolute(prefix).string() + "XXXXXX";
    if (!mkdtemp(name.data())) {
        throw std::system_error(errno, std::generic_category());
    }
    m_path = name;
}

PrivateFolder::~PrivateFolder()
{
    std::error_code ignored;
    std::filesystem::remove_all(m_path, ignored);
}

} // namespace ulpscope::platform
