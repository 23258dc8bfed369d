// A driver that hangs as it loads, with two children at work as compilers are: another program, and a copy of itself.
// It writes the three process ids to the file that PROCESS_LIST names, its own first.
#include <cstdio>
#include <cstdlib>

#include <unistd.h>

namespace {

[[gnu::constructor]] void startChildrenAndHang()
{
    const pid_t program = fork();
    if (program == 0) {
        execlp("sleep", "sleep", "900", nullptr);
        _exit(1);
    }
    const pid_t copy = fork();
    if (std::FILE* list = copy > 0 ? std::fopen(std::getenv("PROCESS_LIST"), "w") : nullptr) {
        std::fprintf(list, "%d %d %d", getpid(), program, copy);
        std::fclose(list);
    }
    sleep(900);
    _exit(1);
}

} // namespace
