#pragma once

#include "core/basics/base/text.h"
#include "core/basics/number/scalar_text.h"

#include <nlohmann/json.hpp>

#include <optional>

// How plain values are written in run files and between processes. It is slow to compile.

template <typename Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
    static void to_json(nlohmann::json& json, const std::optional<Value>& value)
    {
        json = value ? nlohmann::json(*value) : nlohmann::json();
    }
    static void from_json(const nlohmann::json& json, std::optional<Value>& value)
    {
        value = json.is_null() ? std::nullopt : std::optional(json.get<Value>());
    }
};

template <typename Value, typename Tag>
struct nlohmann::adl_serializer<ulpscope::Strong<Value, Tag>> {
    static void to_json(nlohmann::json& json, const ulpscope::Strong<Value, Tag>& strong) { json = strong.value; }
    static void from_json(const nlohmann::json& json, ulpscope::Strong<Value, Tag>& strong)
    {
        json.get_to(strong.value);
    }
};

template <ulpscope::NamedEnum Enum>
struct nlohmann::adl_serializer<Enum> {
    static void to_json(nlohmann::json& json, Enum value) { json = ulpscope::nameOf(value); }
    static void from_json(const nlohmann::json& json, Enum& value)
    {
        value = ulpscope::fromName<Enum>(json.get<std::string>()).value();
    }
};

namespace ulpscope {

inline void to_json(nlohmann::json& json, Scalar value)
{
    json = std::string(nameOf(value.type())) + " " + bitsText(value);
}

inline void from_json(const nlohmann::json& json, Scalar& value)
{
    const std::vector<std::string> parts = words(json.get<std::string>());
    value = Scalar(fromName<ScalarType>(parts.at(0)).value(), Bits(std::stoull(parts.at(1), nullptr, 16)));
}

} // namespace ulpscope
