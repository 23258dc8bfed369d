#pragma once

#include <string>
#include <vector>

namespace ulpscope::platform {

/// The list that exec takes, which ends with a null pointer.
inline std::vector<char*> pointersTo(std::vector<std::string>& strings)
{
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (std::string& text : strings) {
        pointers.push_back(text.data());
    }
    pointers.push_back(nullptr);
    return pointers;
}

} // namespace ulpscope::platform
