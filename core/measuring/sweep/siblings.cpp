#include "core/measuring/sweep/siblings.h"

#include "core/basics/number/matching_rows.h"

namespace ulpscope {

std::optional<Cell> withSiblingsWorstInputs(const Plan& plan, const Cell& cell, std::span<const Cell> all,
                                            Backend& backend)
{
    Table wanted;
    for (const Cell& sibling : all) {
        if (sibling.figures && sibling.key.probe == cell.key.probe && sibling.key.width == cell.key.width &&
            sibling.key != cell.key) {
            for (const auto* witness :
                 {&sibling.figures->worst, &sibling.figures->worstScaled, &sibling.figures->proof}) {
                if (*witness) {
                    appendRow(wanted, (*witness)->inputs);
                }
            }
        }
    }
    if (wanted.empty() || !cell.sweepTime) {
        return std::nullopt;
    }
    const Results more = backend.run({&plan[cell.key.probe].formula, cell.key.width, cell.key.options}, wanted).results;
    const MergedRows extras = mergeRows(unpack(cell.extraInputs), wanted);
    Cell extended = cell;
    extended.extraInputs = pack(extras.rows);
    extended.extraResults = PackedResults::of(mergeResults(cell.extraResults.unpack(), more, extras.order));
    return extended;
}

} // namespace ulpscope
