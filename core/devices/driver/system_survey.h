#pragma once

#include "core/devices/driver/discovery.h"

#include <set>

namespace ulpscope {

using PciVendor = Strong<std::uint32_t, struct PciVendorTag>;

/// The driver libraries that either ICD loader would find. An .icd file that cannot be read is added to `errors`.
std::vector<std::string> registeredDrivers(std::vector<DriverError>& errors);

/// What to install for each make of GPU in the machine that no driver lists.
std::vector<std::string> adviceForUnservedGpus(const std::filesystem::path& pciDevices,
                                               const std::set<PciVendor>& served);

} // namespace ulpscope
