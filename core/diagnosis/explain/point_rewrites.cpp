#include "core/diagnosis/explain/point_rewrites.h"

#include "core/basics/base/parallel.h"

#include <algorithm>
#include <array>

namespace ulpscope {

const std::vector<Variant>& PointRewrites::all() const
{
    const std::scoped_lock lock(m_mutex);
    if (m_found) {
        return *m_found;
    }
    const Formula& formula = m_point.formula;
    std::array<std::vector<Variant>, 2> found;
    concurrently(found.size(), [&](std::size_t isLocal) {
        found[isLocal] =
            variantsFrom(isLocal != 0 ? searchRewritesNear(formula, m_point.width, m_point.samples(), {}, m_stop)
                                      : searchRewrites(formula, m_point.width, m_point.samples(), {}, m_stop),
                         formula.type);
    });
    auto& [general, local] = found;
    const auto isNoLonger = [&](const Variant& each) { return each.formula.size() <= local.front().formula.size(); };
    if (!local.empty() && std::ranges::none_of(general, isNoLonger)) {
        general.push_back(local.front());
        general.back().isLocal = true;
    }
    return m_found.emplace(std::move(general));
}

} // namespace ulpscope
