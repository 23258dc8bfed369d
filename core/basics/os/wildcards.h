#pragma once

#include <string>

#include <fnmatch.h>

namespace ulpscope::platform {

/// Whether the name is the pattern itself, or matches it with a shell's wildcards.
inline bool matchesPattern(const std::string& name, const std::string& pattern)
{
    return name == pattern || fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

} // namespace ulpscope::platform
