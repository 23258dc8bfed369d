#include "core/records/run/blame.h"

#include <algorithm>
#include <cmath>

namespace ulpscope {

const KernelFix* Blame::recommendedFix(FixGoal wanted, bool needsPatch) const
{
    // Errors of a few ULP are all as good as one another.
    const double noise = isFloating(outputType) ? std::ldexp(8.0, -formatOf(outputType).precision) : 0;
    const double errorBefore = std::max(errors[0].value_or(0), errors[1].value_or(0));
    std::vector<const KernelFix*> good;
    for (const KernelFix& fix : fixes) {
        const bool agrees =
            fix.difference.scaled <= std::max(difference.scaled / 10, noise) &&
            fix.difference.differing <
                difference.differing + (fix.difference.scaled < difference.scaled ? fix.difference.compared : 0);
        const bool isCloser = fix.error && errorBefore > noise && *fix.error <= errorBefore / 2 &&
                              fix.difference.scaled <= std::max(difference.scaled, *fix.error * 2);
        const bool isNoWorse = fix.error.value_or(0) <= std::max(1.1 * errorBefore, noise);
        const bool meetsGoal = wanted == FixGoal::Identical ? fix.difference.differing == 0 && difference.differing > 0
                                                            : isCloser || (agrees && isNoWorse);
        if (fix.status == Status::Ok && meetsGoal && (!needsPatch || !fix.patch.empty())) {
            good.push_back(&fix);
        }
    }
    const auto errorOf = [&](const KernelFix* fix) { return std::max(fix->error.value_or(0), noise); };
    if (wanted == FixGoal::Closest && !good.empty()) {
        const double least = errorOf(std::ranges::min(good, {}, errorOf));
        std::erase_if(good, [&](const KernelFix* fix) { return errorOf(fix) > 1.1 * least; });
    }
    // Times are too noisy to choose by. The kinds are in the order of their usual cost.
    return good.empty() ? nullptr : std::ranges::min(good, {}, [](const KernelFix* fix) {
        return std::tuple(fix->kind == KernelFix::Kind::Identical, fix->patch.empty(),
                          std::ranges::count(fix->patch, '\n') / 12, fix->kind);
    });
}

} // namespace ulpscope
