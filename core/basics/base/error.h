#pragma once

#include <stdexcept>
#include <string>

namespace ulpscope {

/// Something the user gave is wrong. The message names the cause and is fit to show as it is.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Unwinds work whose stop token was triggered.
class Cancelled : public std::runtime_error {
public:
    Cancelled() : std::runtime_error("Cancelled.") {}
};

/// What to tell a person about an exception.
inline std::string messageOf(const std::exception& error)
{
    return dynamic_cast<const std::bad_alloc*>(&error)
               ? "There is not enough memory. Try fewer inputs, or fewer runs at once."
               : error.what();
}

} // namespace ulpscope
