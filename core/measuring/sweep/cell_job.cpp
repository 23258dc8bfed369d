#include "core/measuring/sweep/cell_job.h"

namespace ulpscope {

Cell sampleCell(const CellJob& job)
{
    const Reference& reference = *job.shared.reference;
    Execution execution = job.backend.run(job.kernel(), reference.inputs());
    Cell cell{.key = job.key, .status = Status::Ok, .results = PackedResults::of(execution.results)};

    const Judge judge = job.judge();
    cell.figures = job.shared.judged->find(cell.results, job.key.width, judge);
    if (!cell.figures) {
        const Assessment assessment(job.shared.reference, judge, std::move(execution.results), job.shared.scale,
                                    job.stop);
        cell.figures = summarise(assessment,
                                 {.coverage = job.samplesEveryInput() ? Coverage::Exhaustive : Coverage::Sampled,
                                  .count = reference.size(),
                                  .isGraded = job.shared.isGraded,
                                  .lanesOf = lanesIn(reference.inputs(), job.probe().formula, job.key.width),
                                  .rows = job.probe().inputs.rows.get()},
                                 job.stop);
        job.shared.judged->add(cell.results, job.key.width, judge, *cell.figures);
    }
    cell.figures->ieeeScaledError = job.shared.ieeeScaledError;
    cell.figures->timePerValue = execution.timePerValue;
    return cell;
}

} // namespace ulpscope
