#include "core/devices/driver/system_survey.h"

#include "core/basics/base/text.h"
#include "core/basics/os/hardware.h"
#include "core/basics/os/libraries.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

namespace ulpscope {
namespace {

namespace fs = std::filesystem;

std::string variable(const char* name, const std::string& whenUnset = "")
{
    const char* value = std::getenv(name);
    return value && *value ? value : whenUnset;
}

std::string firstLine(const fs::path& file)
{
    std::string line;
    std::getline(std::ifstream(file), line);
    return trimmed(line);
}

std::set<fs::path> entriesOf(const fs::path& directory)
{
    std::error_code missing;
    const fs::directory_iterator entries(directory, missing);
    return {begin(entries), end(entries)};
}

} // namespace

std::vector<std::string> registeredDrivers(std::vector<DriverError>& errors)
{
    std::vector<std::string> libraries;
    const auto add = [&](const std::string& library) {
        if (!library.empty() && std::ranges::count(libraries, library) == 0) {
            libraries.push_back(library);
        }
    };
    const auto addNamedIn = [&](const fs::path& icd) {
        const std::string library = firstLine(icd);
        if (library.empty()) {
            errors.push_back({icd, "This file should name a driver's library, but is empty or cannot be read."});
        }
        add(library);
    };

    const fs::path usual = variable("OPENCL_VENDOR_PATH", platform::openClVendorFolder);
    const fs::path vendors = variable("OCL_ICD_VENDORS", usual);
    std::error_code missing;
    if (vendors.extension() == ".icd") {
        addNamedIn(fs::exists(usual / vendors, missing) ? usual / vendors : vendors);
    } else if (!fs::is_directory(vendors, missing) && platform::isNamedLikeLibrary(vendors)) {
        add(vendors);
    }
    for (const fs::path& file : entriesOf(vendors)) {
        if (file.extension() == ".icd") {
            addNamedIn(file);
        }
    }
    std::ranges::for_each(split(variable("OCL_ICD_FILENAMES"), ':'), add);
    return libraries;
}

std::vector<std::string> adviceForUnservedGpus(const fs::path& pciDevices, const std::set<PciVendor>& served)
{
    static const std::map<PciVendor, std::pair<std::string, std::string>> makes{
        {PciVendor(0x10de), {"an NVIDIA", "nvidia-opencl-icd, with NVIDIA's driver"}},
        {PciVendor(0x1002), {"an AMD", "mesa-opencl-icd, or ROCm's OpenCL runtime"}},
        {PciVendor(0x8086), {"an Intel", "intel-opencl-icd"}}};
    const auto present = platform::gpuVendorsIn(pciDevices);
    std::vector<std::string> advice;
    for (const auto& [vendor, make] : makes) {
        if (present.contains(vendor.value) && !served.contains(vendor)) {
            advice.push_back(fmt::format("This machine has {} GPU that no OpenCL driver lists. Install {}.", make.first,
                                         make.second));
        }
    }
    return advice;
}

} // namespace ulpscope
