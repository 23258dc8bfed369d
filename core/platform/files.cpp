#include "core/platform/files.h"

#include <csignal>

#include <fcntl.h>
#include <unistd.h>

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

int processId()
{
    return getpid();
}

} // namespace ulpscope::platform
