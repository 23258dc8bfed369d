#pragma once

#include <stdexcept>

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

} // namespace ulpscope
