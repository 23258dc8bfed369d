#pragma once

#include "core/math/spec/option_set.h"
#include "core/records/run/device.h"

namespace ulpscope {

/// What a person must really do to build with an option set on one device.
struct BuildSettings {
    std::string flags;  ///< For that device's compiler; or empty.
    std::string pragma; ///< A line for the kernel's source; or empty.

    static BuildSettings of(const Device& device, const OptionSet& options);
    /// What follows "Build with", as in "-cl-mad-enable" or "no options".
    std::string inWords() const;
};

} // namespace ulpscope
