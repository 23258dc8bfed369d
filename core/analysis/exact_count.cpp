#include "core/analysis/exact_count.h"

#include "core/analysis/selections.h"
#include "core/runner/exact_comparison.h"

namespace ulpscope {
namespace {

PackedTable extended(const PackedTable& packed, const Table& more)
{
    Table table = unpack(packed);
    appendRows(table, more);
    return pack(table);
}

} // namespace

bool canCountExactly(const Study& study)
{
    if (!study.isComparison() || study.exactCount || !study.zoom.empty()) {
        return false;
    }
    const Cell& first = *study.run->find(study.traces[0].key());
    const Cell& second = *study.run->find(study.traces[1].key());
    // Where a kernel stores nothing, a rerun would return the sentinel as if it were a result.
    const auto isWhole = [](const Cell& cell) {
        return cell.binHashes && cell.figures->coverage == Coverage::Exhaustive && cell.figures->apart.unwritten == 0;
    };
    return isWhole(first) && isWhole(second) && first.figures->fingerprint != second.figures->fingerprint;
}

Study countExactly(const Study& whole, const std::vector<Device>& installed, Inspector& inspector,
                   const std::function<void(double)>& progressed, const std::stop_token& stop)
{
    const std::vector<CellKey>& keys = whole.selection.cells;
    Plan live = whole.plan();
    live.devices = planToRepeat(live, keys, {}, installed).devices;
    const ExactDifference difference =
        compareExactly(live, *whole.run->find(keys[0]), *whole.run->find(keys[1]), progressed, stop);

    Run richer = *whole.run;
    for (std::size_t side = 0; side < keys.size(); ++side) {
        Cell cell = *richer.find(keys[side]);
        cell.extraInputs = extended(cell.extraInputs, difference.inputs);
        cell.extraResults.values = extended(cell.extraResults.values, difference.results[side]);
        richer.put(std::move(cell));
    }
    Study study = studyOf(std::make_shared<const Run>(std::move(richer)), whole.selection, inspector, stop);
    study.run = whole.run;
    study.exactCount = {difference.compared, difference.differing};
    return study;
}

} // namespace ulpscope
