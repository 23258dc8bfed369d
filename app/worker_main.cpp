#include "core/worker/cuda_service.h"
#include "core/worker/opencl_service.h"

#include <csignal>
#include <cstdio>
#include <thread>

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

namespace {

/// Ends this process and any compiler that the driver started, without running the driver's exit code.
[[noreturn]] void vanish()
{
    kill(-getpid(), SIGKILL);
    _exit(0);
}

/// The parent's end of the socket closes however it dies, and this notices even while the driver hangs.
void vanishWithParent(int socket)
{
    std::thread([socket] {
        pollfd watch{socket, POLLRDHUP, 0};
        while (poll(&watch, 1, -1) <= 0) {
        }
        vanish();
    }).detach();
}

} // namespace

int main(int argc, char** argv)
{
    using namespace ulpscope;
    if (argc != 4) {
        std::fputs("ulpscope-worker runs one driver for ulpscope, which starts it.\n", stderr);
        return 2;
    }
    const int socket = std::stoi(argv[2]);
    const int sharedMemory = std::stoi(argv[3]);
    fcntl(socket, F_SETFD, FD_CLOEXEC);
    const rlimit noCoreDumps{0, 0};
    setrlimit(RLIMIT_CORE, &noCoreDumps);
    vanishWithParent(socket);

    const std::string library = argv[1];
    const std::unique_ptr<Service> service = library == protocol::cudaDriver
                                                 ? cudaService(sharedMemory)
                                                 : std::make_unique<OpenClService>(library, sharedMemory);
    while (const auto message = protocol::receive(socket)) {
        protocol::send(socket, protocol::encode(service->handle(protocol::decodeRequest(*message))));
    }
    vanish();
}
