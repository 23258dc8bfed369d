#include "core/measuring/steps/verdict.h"

#include "core/math/spec/flag_names.h"
#include "core/measuring/judging/reason_text.h"
#include "core/measuring/judging/summary.h"
#include "core/measuring/steps/allowed_range.h"
#include "core/measuring/steps/hazards.h"
#include "core/measuring/steps/variants.h"

#include <fmt/core.h>

#include <algorithm>

namespace ulpscope {
namespace {

/// As a sweep would judge these samples.
Judgement judgeAsCell(const InputPoint& point, const Claims& claims, const OptionSet& options, const Results& results)
{
    const Table samples = point.samples();
    const Assessment assessment(std::make_shared<const Reference>(point.formula, point.width, samples),
                                Judge(point.formula, point.width, claims, options), results, 0);
    const auto lanesOf = [&](std::size_t) {
        std::vector<Row> lanes(rowCount(samples));
        std::ranges::generate(lanes, [&, lane = std::size_t{0}]() mutable { return rowOf(samples, lane++); });
        return lanes;
    };
    const Figures figures = summarise(assessment, {.count = rowCount(samples), .lanesOf = lanesOf});
    if (figures.verdict == Verdict::Conforms) {
        const Limit limit = assessment.judge().limitAt(rowOf(samples, 0), 0, assessment.reference().exact(0, 0).value);
        return {Verdict::Conforms, figures.excluded.flushed > 0 && results.values != assessment.reference().ieee()
                                       ? "It flushes a subnormal, as it may."
                                       : fmt::format("Within the limit ({}).", limit.text())};
    }
    if (figures.verdict == Verdict::Unspecified && !results.unwritten.empty() && claims.isBoundByOpenCl) {
        return {Verdict::Unspecified,
                "C or the options leave this case undefined, so the compiler may drop the store."};
    }
    const bool isOpen = figures.verdict == Verdict::Unspecified && figures.excluded.undefined == figures.count;
    return {figures.verdict, isOpen ? "The specification leaves the result for this input to the implementation."
                                    : reasonText(figures, point.formula, point.width)};
}

/// Why no limit binds a compound formula; or empty.
std::string waiverFor(const Stepper& stepper, const Device& device, const OptionSet& options)
{
    const Formula& formula = stepper.formula();
    const Rules rules(nullptr, formula.type, device.claims, options, true);
    if (device.claims.isBoundByOpenCl && options.enables(opencl_flags::unsafeMath)) {
        return "These options let the compiler rearrange the formula, so no limit applies to it as a whole.";
    }
    if (rules.waiver()) {
        return rules.waiver()->text();
    }
    if (!rules.bindsNonFinite() && stepper.meets(std::not_fn(&Scalar::isFinite))) {
        return "The compiler may assume that no value is NaN or infinite, and here one is.";
    }
    if (options.enables(opencl_flags::floatConstants) ? withFloatLiterals(formula).has_value()
                                                      : hasDoubleLiteral(formula) && !device.has(ScalarType::Double)) {
        return "Here the compiler may read a double literal as a float.";
    }
    if (!definedLanes(stepper.resultOf(stepper.ieee()))) {
        return "The specification leaves the result of a step to the implementation.";
    }
    return "";
}

} // namespace

Judgement judgeResult(const Stepper& stepper, const Device& device, const OptionSet& options, const Results& results,
                      const Diagnosis& diagnosis)
{
    const InputPoint& point = stepper.point();
    if (!isCompound(point.formula) || !results.unwritten.empty()) {
        return judgeAsCell(point, device.claims, options, results);
    }
    if (const std::string waiver = waiverFor(stepper, device, options); !waiver.empty()) {
        return {Verdict::Unspecified, waiver};
    }
    if (const auto& odd = diagnosis.provenStep) {
        const Judgement alone = judgeAsCell(odd->alone, device.claims, options, {odd->results});
        if (alone.verdict == Verdict::Violates) {
            const StepEvidence step{stepText(point.formula, odd->step->node), odd->alone,
                                    resultLanes(odd->alone.formula, odd->alone.width, odd->results)};
            return {Verdict::Violates,
                    fmt::format("The step {} breaks its limit when it runs as a kernel of its own, {}, and that "
                                "accounts for the result. {}",
                                step.text, odd->alone.formula.text, alone.reason),
                    step};
        }
    }
    const AllowedResults allowed = AllowedResults::of(stepper, device.claims, options);
    if (allowed.unlimitedStep) {
        return {Verdict::Unspecified, fmt::format("The specification sets no limit for {}.",
                                                  stepText(point.formula, *allowed.unlimitedStep))};
    }
    if (diagnosis.cause == Cause::None) {
        return {Verdict::Conforms, "It is what IEEE arithmetic gives."};
    }
    if (diagnosis.cause == Cause::Contraction) {
        return options.enables(OptionSet::contractionOff) && !options.enables(opencl_flags::madEnable)
                   ? Judgement{Verdict::Unspecified,
                               "It seems to fuse although contraction is off. x*y+z alone would prove that."}
                   : Judgement{Verdict::Conforms,
                               "OpenCL lets a compiler fuse a product into a sum, unless contraction is turned off."};
    }
    const Row lanes = resultLanes(point.formula, point.width, results.values);
    const bool isWithin = std::ranges::equal(allowed.lanes, lanes, [](AllowedRange range, Scalar result) {
        return !range.isUnbounded() && range.holds(result.value());
    });
    if (isWithin) {
        return {Verdict::Conforms, "Within what the limits of its steps add up to."};
    }
    return {Verdict::Unspecified,
            "The limits of its steps do not vouch for this result, but no step alone is shown to break its own."};
}

bool exceedsStepLimits(const Stepper& stepper, const Device& device, const OptionSet& options, std::size_t lane,
                       Scalar result)
{
    const std::optional<Scalar> ieee = inLane(stepper.resultOf(stepper.ieee()), lane);
    return ieee && !sameResult(*ieee, result) && waiverFor(stepper, device, options).empty() &&
           !AllowedResults::of(stepper, device.claims, options).lanes.at(lane).holds(result.value());
}

} // namespace ulpscope
