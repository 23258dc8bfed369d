#pragma once

#include "core/kinds/image/image_access.h"
#include "core/measuring/judging/judge.h"
#include "core/records/run/figures.h"

namespace ulpscope {

/// An image probe's Figures::own.
struct ImageFigures {
    std::uint64_t mismatches = 0;               ///< The values that came back changed.
    std::optional<std::uint64_t> filterWeights; ///< For a linear filter, how many distinct weights it gave.
};

/// The figures must be those of a measured image probe.
inline ImageFigures imageFiguresOf(const Figures& figures)
{
    return std::any_cast<ImageFigures>(figures.own);
}

std::shared_ptr<const DirectRule> imageRule(const ImageAccess& access, const Claims& claims, const OptionSet& options);

/// What the rule demands at that input, as the end of a sentence.
std::string imageDemand(const ImageAccess& access, const Limit& limit, Scalar input, Scalar result);

} // namespace ulpscope
