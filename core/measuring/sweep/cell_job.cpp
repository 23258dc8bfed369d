#include "core/measuring/sweep/cell_job.h"

namespace ulpscope {

Cell sampleCell(const CellJob& job)
{
    const Reference& reference = *job.shared.reference;
    Execution execution = job.backend.run(job.kernel(), reference.inputs());
    Cell cell{.key = job.key, .status = Status::Ok, .results = PackedResults::of(execution.results)};

    const Judge judge = job.judge();
    // Rounded results stand for other values than the same bits from a device do.
    const bool isShareable = !job.device.printPrecision;
    cell.figures = isShareable ? job.shared.judged->find(cell.results, job.key.width, judge) : std::nullopt;
    if (!cell.figures) {
        const Assessment assessment(job.shared.reference, judge, std::move(execution.results), job.shared.scale,
                                    job.stop);
        cell.figures = summarise(assessment,
                                 {.coverage = job.samplesEveryInput() ? Coverage::Exhaustive : Coverage::Sampled,
                                  .count = reference.size(),
                                  .isGraded = job.shared.isGraded,
                                  .lanesOf = lanesIn(reference.inputs(), job.probe().formula, job.key.width),
                                  .rows = job.probe().inputs.rows.get(),
                                  .printPrecision = job.device.printPrecision},
                                 job.stop);
        if (isShareable) {
            job.shared.judged->add(cell.results, job.key.width, judge, *cell.figures);
        }
    }
    cell.figures->ieeeScaledError = job.shared.ieeeScaledError;
    cell.figures->timePerValue = execution.timePerValue;
    return cell;
}

} // namespace ulpscope
