#include "core/measuring/steps/guilty_step.h"

#include "core/measuring/steps/trial.h"
#include "core/measuring/steps/verdict.h"

#include <fmt/core.h>

namespace ulpscope {

void seekGuiltyStep(Cell& cell, const Plan& plan, const Device& device, const std::stop_token& stop)
{
    const Formula& formula = plan[cell.key.probe].formula;
    if (!cell.figures || cell.figures->verdict == Verdict::Violates || !device.claims.isBoundByOpenCl ||
        !isCompound(formula)) {
        return;
    }
    Figures& figures = *cell.figures;
    const OptionSet& options = cell.key.options;
    std::optional<Trials> trials;
    for (const std::optional<Witness>& witness : {figures.worstScaled, figures.worst, figures.lostNumber}) {
        if (!witness || witness->output >= lower(formula, cell.key.width).resultLanes) {
            continue;
        }
        const Stepper stepper(InputPoint::ofSamples(
            formula, cell.key.width, witness->lanes.empty() ? std::vector<Row>(1, witness->inputs) : witness->lanes));
        const std::size_t lane = formula.crossesLanes() ? witness->output : witness->lane;
        const Scalar measured = witness->results[witness->output];
        if (!exceedsStepLimits(stepper, device, options, lane, measured)) {
            continue;
        }
        if (!trials) {
            trials.emplace(device, plan.timeout, stop);
        }
        const std::optional<Table> results = trials->attempt(stepper.point(), options);
        const Row lanes = results ? resultLanes(formula, cell.key.width, *results) : Row();
        if (lanes.empty() || !sameResult(lanes[lane], measured)) {
            continue;
        }
        const Diagnosis diagnosis = diagnose(stepper, *trials, options, lanes);
        const VerdictBasis basis = judgeResult(stepper, device, options, {*results}, diagnosis).basis;
        if (basis.kind == VerdictBasis::Kind::GuiltyStep) {
            const InputPoint& alone = basis.operation->point;
            figures.verdict = Verdict::Violates;
            figures.reason = fmt::format("At {} the result is {}. The step {} breaks its limit when it runs as a "
                                         "kernel of its own, {}, and that accounts for the result. {}",
                                         stepper.point().text(), lanesText(lanes), basis.step, alone.formula.text,
                                         judgeOperation(*basis.operation, device.claims, options).figures.reason);
            figures.proof = witness;
            figures.guiltyStep =
                StepEvidence{basis.step, alone, resultLanes(alone.formula, alone.width, diagnosis.provenStep->results)};
            return;
        }
    }
}

} // namespace ulpscope
