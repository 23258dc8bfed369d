#pragma once

#include <nlohmann/json.hpp>

#include "core/basics/number/column.h"
#include "core/math/formula/formula.h"
#include <optional>

namespace ulpscope {

struct Advice;
struct Drift;
struct Explanation;

/// What the files that write JSON share. No header includes this one, since it is slow to compile.
namespace json {

using Json = nlohmann::ordered_json;

inline std::string textOf(const Json& json)
{
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

template <typename Value>
Json orNull(const std::optional<Value>& value)
{
    return value ? Json(*value) : Json();
}

inline Json orNull(const std::string& text)
{
    return text.empty() ? Json() : Json(text);
}

template <typename Items, typename Convert>
Json arrayOf(const Items& items, Convert convert)
{
    Json array = Json::array();
    for (const auto& item : items) {
        array.push_back(convert(item));
    }
    return array;
}

/// By input name. A vector's lanes are joined by commas, as on the command line.
Json inputsOf(const Formula& formula, const std::vector<Row>& samples);

Json objectOf(const Explanation& explanation);
Json objectOf(const Drift& drift);
Json objectOf(const Advice& advice);

} // namespace json
} // namespace ulpscope
