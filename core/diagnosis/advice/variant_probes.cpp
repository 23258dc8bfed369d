#include "core/diagnosis/advice/variant_probes.h"

#include "core/measuring/rewrite/remedy_titles.h"
#include "core/measuring/steps/variants.h"
#include <algorithm>

namespace ulpscope {

std::vector<VariantProbe> variantProbes(const Probe& probe, Width width, const RewriteLimits& limits,
                                        const std::stop_token& stop)
{
    // Whether one is accurate enough is for a device to show, so the shorter come first.
    std::vector<Variant> rewrites =
        variantsFrom(searchRewrites(probe.formula, width, probe.inputs, limits, stop), probe.formula.type);
    std::ranges::stable_sort(rewrites, {}, [](const Variant& each) { return each.formula.size(); });
    std::vector<VariantProbe> probes;
    for (const Variant& variant : variantsOf(probe.formula, rewrites)) {
        if (!variant.keepsMeaning) {
            continue;
        }
        Probe changed{variant.formula, "",           titleOf(variant.id), variant.parsed(probe.formula),
                      probe.inputs,    probe.request};
        if (const auto& rows = probe.inputs.rows) {
            GivenRows own{rows->file, rows->isArray, {}, rows->lines};
            for (const Port& input : changed.formula.inputs) {
                own.inputs.push_back(rows->inputs[probe.formula.inputNamed(input.name).value()]);
            }
            own.reading = rows->reading;
            own.sort();
            changed.inputs.rows = std::make_shared<const GivenRows>(std::move(own));
        }
        probes.push_back({variant.id, std::move(changed), variant.checks});
    }
    return probes;
}

} // namespace ulpscope
