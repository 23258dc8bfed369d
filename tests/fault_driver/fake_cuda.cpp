// Stands in for NVIDIA's driver library, as far as listing GPUs and making a context. FAKE_GPUS holds their compute
// capabilities times ten, and FAKE_DRIVER the version of CUDA, as in 12020.
#include <cstdio>
#include <cstdlib>
#include <iterator>
#include <sstream>
#include <vector>

namespace {

std::vector<int> numbersIn(const char* variable)
{
    const char* text = std::getenv(variable);
    std::istringstream words(text ? text : "");
    return {std::istream_iterator<int>(words), {}};
}

} // namespace

extern "C" {

int cuInit(unsigned)
{
    return 0;
}

int cuDriverGetVersion(int* version)
{
    *version = numbersIn("FAKE_DRIVER").at(0);
    return 0;
}

int cuDeviceGetCount(int* count)
{
    *count = static_cast<int>(numbersIn("FAKE_GPUS").size());
    return 0;
}

int cuDeviceGet(int* device, int index)
{
    *device = index;
    return 0;
}

int cuDeviceGetName(char* name, int room, int device)
{
    std::snprintf(name, room, "Fake GPU %d", device);
    return 0;
}

int cuDeviceGetAttribute(int* value, int attribute, int device)
{
    constexpr int majorCapability = 75;
    const int architecture = numbersIn("FAKE_GPUS").at(device);
    *value = attribute == majorCapability ? architecture / 10 : architecture % 10;
    return 0;
}

int cuDevicePrimaryCtxRetain(void**, int)
{
    return 0;
}

int cuCtxSetCurrent(void*)
{
    return 0;
}
}
