#pragma once

#include "core/records/run/run.h"

namespace ulpscope {

/// How a cell stands, at a glance.
enum class Badge : std::uint8_t { Fine, Unjudged, Degraded, Broken, Violating, Failed };

constexpr auto enumNames(Badge)
{
    return std::array{"fine", "no limit", "degraded", "broken", "violates", "failed"};
}

/// Each has a shape of its own, so that none depends on colour.
std::string_view symbolOf(Badge badge);
Badge badgeOf(const Figures& figures);
/// Every symbol with its meaning.
std::string badgeLegend(std::string_view separator);

} // namespace ulpscope
