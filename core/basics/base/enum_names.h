#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <type_traits>

namespace ulpscope {

/// An enum that appears in files and on the command line declares `enumNames(Enum)`, in the order of its values.
template <typename Enum>
concept NamedEnum = std::is_enum_v<Enum> && requires(Enum value) { enumNames(value); };

template <NamedEnum Enum>
constexpr std::string_view nameOf(Enum value)
{
    return enumNames(value)[static_cast<std::size_t>(value)];
}

template <NamedEnum Enum>
constexpr std::optional<Enum> fromName(std::string_view name)
{
    const auto names = enumNames(Enum{});
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (names[i] == name) {
            return static_cast<Enum>(i);
        }
    }
    return std::nullopt;
}

} // namespace ulpscope
