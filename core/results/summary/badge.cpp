#include "core/results/summary/badge.h"

#include "core/basics/base/text.h"

#include <fmt/core.h>

namespace ulpscope {

std::string_view symbolOf(Badge badge)
{
    return std::array{"✓", "○", "▲", "✖", "§", "⚠"}[static_cast<std::size_t>(badge)];
}

Badge badgeOf(const Figures& figures)
{
    return figures.grade == Grade::Broken                          ? Badge::Broken
           : figures.verdict == Verdict::Violates                  ? Badge::Violating
           : figures.grade == Grade::Degraded                      ? Badge::Degraded
           : figures.grade || figures.verdict == Verdict::Conforms ? Badge::Fine
                                                                   : Badge::Unjudged;
}

std::string badgeLegend(std::string_view separator)
{
    std::vector<std::string> parts;
    for (const char* meaning : enumNames(Badge{})) {
        parts.push_back(fmt::format("{} {}", symbolOf(*fromName<Badge>(meaning)), meaning));
    }
    return join(parts, separator);
}

} // namespace ulpscope
