#pragma once

#include "core/records/run/explanation.h"

/// Wording that the kinds of answer share.
namespace ulpscope {

/// What a person must really do to build with an option set on one device.
struct BuildSettings {
    std::string flags;  ///< For that device's compiler; or empty.
    std::string pragma; ///< A line for the kernel's source; or empty.

    static BuildSettings of(const Device& device, const OptionSet& options);
    /// What follows "Build with", as in "-cl-mad-enable" or "no options".
    std::string inWords() const;
};

/// As in "PoCL CPU" or "PoCL CPU with -cl-mad-enable".
std::string subjectName(const Device& device, const OptionSet& options);

/// As in "Use expm1" or "Build with -cl-mad-enable". `device` is the one that it was tried on.
std::string remedyTitle(const TriedRemedy& remedy, const Device& device);
/// Where it is worse than the formula, or that it was checked only nearby; otherwise empty. `inputs` are their names.
std::string caveatOf(const TriedRemedy& remedy, const Device& device, const std::vector<std::string>& inputs);

/// As in "better".
std::string remedyOutcome(const TriedRemedy& remedy);

/// Leaves out the empty ones.
std::string joinSentences(std::vector<std::string> sentences);

} // namespace ulpscope
