#include "core/results/report/drift_document.h"

#include "core/basics/base/text.h"
#include "core/basics/number/scalar_text.h"
#include "core/measuring/steps/wording.h"

namespace ulpscope {
namespace {

/// The first few, the last, and ever fewer between.
bool isShown(std::size_t repetition, std::size_t count)
{
    while (repetition % 10 == 0 && repetition != count) {
        repetition /= 10;
    }
    return repetition == count || count <= 20 || repetition <= 5;
}

} // namespace

Document driftDocument(const Drift& drift)
{
    TextRows rows{{"Repetition", "Strict IEEE"}};
    Document page;
    page.banner(Document::Tone::Neutral, {{drift.sentence}});
    page.heading("From " + drift.start.text());
    for (const DeviceDrift& result : drift.results) {
        rows.front().push_back(subjectInWords(drift[result.device], result.options));
        if (!result.message.empty()) {
            page.note(rows.front().back() + ": " + result.message);
        }
    }
    const Row& ieee = drift.ieee.values;
    for (std::size_t i = 0; i < ieee.size(); ++i) {
        if (!isShown(i + 1, ieee.size()) &&
            std::ranges::count(drift.results, std::optional(i + 1), &DeviceDrift::firstDifference) == 0) {
            continue;
        }
        rows.push_back({withThousands(i + 1), decimalText(ieee[i])});
        for (const DeviceDrift& result : drift.results) {
            const Row& values = result.trajectory.values;
            rows.back().push_back(i >= values.size()               ? "-"
                                  : sameResult(values[i], ieee[i]) ? "same"
                                                                   : decimalText(values[i]));
        }
    }
    page.table(rows);
    return page;
}

} // namespace ulpscope
