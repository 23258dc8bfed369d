#include "core/diagnosis/sighting.h"

#include "core/base/text.h"
#include "core/diagnosis/allowed_range.h"
#include "core/number/scalar_text.h"
#include "core/spec/usual_configs.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace ulpscope {
namespace {

/// The values that print as the text does. Fewer than three digits are taken as a round number, not as a rough print.
AllowedRange printedAs(const std::string& text, ScalarType type)
{
    const std::string spelling = lowerCase(trimmed(text));
    const std::optional<Wide> decimal =
        isHexadecimal(spelling) || !isFloating(type) ? std::nullopt : parseReal(spelling);
    const Wide value = decimal ? *decimal : parseScalar(spelling, type).value();
    if (!decimal || !std::isfinite(value)) {
        return {value, value};
    }
    const std::vector<std::string> parts = split(spelling, 'e');
    const std::string& mantissa = parts.front();
    const auto decimals = static_cast<Wide>(mantissa.size() - std::min(mantissa.find('.'), mantissa.size() - 1) - 1);
    Wide lastDigit = std::pow(10.0L, (parts.size() > 1 ? parseReal(parts.back()).value_or(0) : 0) - decimals);
    if (decimals < 3 && std::fabs(value) < 99.5L * lastDigit) {
        lastDigit = value == 0 ? 0 : std::pow(10.0L, std::floor(std::log10(std::fabs(value))) - 5);
    }
    const Wide held = Scalar::rounded(type, value).value();
    return {std::min(value - lastDigit / 2, held), std::max(value + lastDigit / 2, std::isfinite(held) ? held : value)};
}

std::vector<AllowedRange> seenLanes(const std::string& text, const InputPoint& point)
{
    std::vector<AllowedRange> lanes;
    for (const std::string& lane : split(text, ',')) {
        lanes.push_back(printedAs(lane, point.formula.outputs.front().type));
    }
    if (lanes.size() != 1 && lanes.size() != point.width.value) {
        throw InputError(fmt::format("'{}' is {} numbers, but the width is {}. Write decimals with a point.", text,
                                     lanes.size(), point.width.value));
    }
    return lanes;
}

bool overlap(AllowedRange first, AllowedRange second)
{
    return std::isnan(first.low) ? second.holds(first.low) : first.low <= second.high && second.low <= first.high;
}

/// As lax as OpenCL lets a full-profile device be.
Claims laxClaims()
{
    constexpr FpConfig withoutSubnormals = withFeatures(everyRoundingMode, {FpFeature::Fma});
    constexpr FpConfig withSubnormals = withFeatures(withoutSubnormals, {FpFeature::Subnormals});
    return {.types = {{ScalarType::Float, withoutSubnormals},
                      {ScalarType::Half, withoutSubnormals},
                      {ScalarType::Double, withSubnormals}}};
}

} // namespace

void checkSighting(const std::string& text, const InputPoint& point)
{
    seenLanes(text, point);
}

Sighting weighSighting(const std::string& text, const Stepper& stepper, const NodeReferences& references,
                       const std::vector<DeviceAnswer>& answers)
{
    const std::vector<AllowedRange> seen = seenLanes(text, stepper.point());
    const ScalarType type = stepper.formula().outputs.front().type;
    std::set<OptionSet> optionSets{OptionSet()};
    std::ranges::transform(answers, std::inserter(optionSets, optionSets.end()), &DeviceAnswer::options);
    std::vector<AllowedResults> allowed;
    std::ranges::transform(optionSets, std::back_inserter(allowed),
                           [&](const OptionSet& options) { return AllowedResults::of(stepper, laxClaims(), options); });

    std::string how = "it is within what the limits of the formula's steps allow";
    for (std::size_t lane = 0; lane < references.result.size(); ++lane) {
        const AllowedRange wanted = seen[lane % seen.size()];
        const RealValue& value = references.result[lane];
        const auto isSeen = [&](Wide number) {
            const Wide held = Scalar::rounded(type, number).value();
            return overlap(wanted, {number, number}) || overlap(wanted, {held, held});
        };
        const auto gaveIt = [&](const DeviceAnswer& answer) {
            return !answer.results.empty() && isSeen(answer.results[lane].value());
        };
        const auto allows = [&](const AllowedResults& results) { return overlap(wanted, results.lanes[lane]); };
        const auto witness = std::ranges::find_if(answers, gaveIt);
        if (value.shown.ieee && isSeen(value.shown.ieee->value())) {
            continue;
        }
        if (!value.shown.ieee) {
            return {text, false,
                    fmt::format("Rounding is not the cause of {}, and nothing need be wrong with the inputs: the "
                                "specification leaves this result to each device.",
                                text)};
        }
        if (witness != answers.end() && witness->verdict != Verdict::Violates) {
            how = "a device gave just that here";
        } else if (const auto unlimited = allowed.front().unlimitedStep) {
            how = fmt::format("the specification sets no limit on the error of {}",
                              stepText(stepper.formula(), *unlimited));
            if (std::ranges::any_of(answers, [](const DeviceAnswer& answer) { return !answer.results.empty(); })) {
                how += ". No device here gave it, though, so look at the inputs and the indexing too";
            }
        } else if (allowed.front().lanes[lane].isUnbounded()) {
            how = "the formula is so sensitive here that allowed errors can give any value";
        } else if (std::ranges::any_of(allowed, allows)) {
            continue;
        } else if ((value.isReal() && isSeen(value.exact.value)) || (value.intended && isSeen(value.intended->value))) {
            how = "it is what wider arithmetic gives";
        } else {
            const AllowedRange range = allowed.front().lanes[lane];
            const auto textOf = [&](Wide end) { return decimalText(Scalar::rounded(type, end)); };
            const std::string bounds =
                textOf(range.low) == textOf(range.high)
                    ? "gives " + textOf(range.low)
                    : fmt::format("stays between {} and {}", textOf(range.low), textOf(range.high));
            return {text, false,
                    fmt::format(
                        "Rounding is not the cause of {}: a device that keeps to OpenCL's limits {}{}. {}", text,
                        bounds, range.mayBeNan ? ", or gives NaN" : "",
                        witness != answers.end()
                            ? "A device here gave it, by a fault of its own."
                            : "Look at the inputs and the indexing, and at whether the kernel ran more than once.")};
        }
    }
    return {text, true, fmt::format("Rounding can account for {}: {}.", text, how)};
}

} // namespace ulpscope
