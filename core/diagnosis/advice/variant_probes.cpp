#include "core/diagnosis/advice/variant_probes.h"

#include "core/math/formula/parser.h"
#include "core/measuring/steps/variants.h"

namespace ulpscope {

std::vector<VariantProbe> variantProbes(const Probe& probe)
{
    std::vector<VariantProbe> probes;
    for (const Variant& variant : variantsOf(probe.formula)) {
        if (!variant.keepsMeaning) {
            continue;
        }
        Probe changed{variant.formula, "", titleOf(variant.id), parseFormula(variant.formula, variant.type),
                      probe.inputs};
        if (const auto& rows = probe.inputs.rows) {
            GivenRows own{rows->file, rows->isArray, {}, rows->lines};
            for (const Port& input : changed.formula.inputs) {
                own.inputs.push_back(rows->inputs[probe.formula.inputNamed(input.name).value()]);
            }
            own.reading = rows->reading;
            own.sort();
            changed.inputs.rows = std::make_shared<const GivenRows>(std::move(own));
        }
        probes.push_back({variant.id, std::move(changed)});
    }
    return probes;
}

} // namespace ulpscope
