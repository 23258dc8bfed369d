#include "core/measuring/steps/guilty_step.h"

#include "core/measuring/steps/trial.h"
#include "core/measuring/steps/verdict.h"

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
    for (const std::optional<Witness>& witness : {figures.worstScaled, figures.worst, figures.nonFiniteWitness}) {
        if (!witness || witness->output >= lower(formula, cell.key.width).resultLanes) {
            continue;
        }
        const Stepper stepper(witness->pointOf(formula, cell.key.width));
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
            const Figures step = judgeOperation(*basis.operation, device.claims, options).figures;
            figures.verdict = Verdict::Violates;
            figures.reason = BrokenByStep{lanes, step.proof.value(), std::get<BrokenRule>(step.reason)};
            figures.proof = witness;
            figures.guiltyStep =
                StepEvidence{basis.step, alone, resultLanes(alone.formula, alone.width, diagnosis.provenStep->results)};
            return;
        }
    }
}

} // namespace ulpscope
