#pragma once

#include <compare>
#include <utility>

namespace ulpscope {

/// Gives a plain value a type of its own, so that look-alikes cannot be mixed up.
template <typename Value, typename Tag>
struct Strong {
    Value value{};

    constexpr Strong() = default;
    constexpr explicit Strong(Value initial) : value(std::move(initial)) {}
    auto operator<=>(const Strong&) const = default;
};

} // namespace ulpscope
