#include "core/measuring/steps/wording.h"

#include "core/basics/base/text.h"
#include "core/basics/number/scalar_text.h"
#include "core/math/formula/printer.h"
#include "core/measuring/steps/build_settings.h"

#include <fmt/core.h>

#include <algorithm>

namespace ulpscope {
namespace {

std::optional<Row> ieeeOf(const Explanation& explanation)
{
    Row lanes;
    for (const LaneValue& lane : explanation.result) {
        if (!lane.ieee) {
            return std::nullopt;
        }
        lanes.push_back(*lane.ieee);
    }
    return lanes;
}

/// As in ", 2 ULP from IEEE's 0.5".
std::string gapText(const Row& results, const std::optional<Row>& ieee)
{
    if (!ieee) {
        return "";
    }
    std::uint64_t steps = 0;
    for (std::size_t lane = 0; lane < results.size(); ++lane) {
        const bool areNumbers =
            results[lane].isFinite() && (*ieee)[lane].isFinite() && isFloating(results[lane].type());
        steps = std::max<std::uint64_t>(steps, sameResult(results[lane], (*ieee)[lane]) ? 0
                                               : areNumbers ? stepsBetween(results[lane], (*ieee)[lane])
                                                            : ~0ULL);
    }
    constexpr std::uint64_t mostWorthCounting = 100'000;
    return steps > 0 && steps < mostWorthCounting
               ? fmt::format(", {} ULP from IEEE's {}", withThousands(steps), lanesText(*ieee))
               : " where IEEE arithmetic gives " + lanesText(*ieee);
}

std::string differenceText(const Explanation& explanation, const DeviceAnswer& answer)
{
    const std::string subject = subjectInWords(explanation[answer.device], answer.options);
    const std::string conformance = answer.verdict == Verdict::Violates   ? " That violates the specification."
                                    : answer.verdict == Verdict::Conforms ? " The specification allows it."
                                                                          : "";
    if (answer.cause == Cause::Unwritten) {
        return subject + " stores no result." + conformance;
    }
    if (answer.cause == Cause::Unexplained && !ieeeOf(explanation)) {
        return fmt::format("{} gives {}, and C allows any result here.", subject, lanesText(answer.results));
    }
    return fmt::format(
        "{} gives {}{}. {}.{}", subject, lanesText(answer.results), gapText(answer.results, ieeeOf(explanation)),
        answer.cause == Cause::Unexplained ? "The cause is unexplained" : "The cause is " + causeInWords(answer.cause),
        conformance);
}

/// A number that a person saw came from a driver that may not be here, and the C library is no driver.
bool clearsDrivers(const Explanation& explanation)
{
    const auto ranKernel = [&](const DeviceAnswer& answer) {
        return answer.status == Status::Ok && explanation[answer.device].takesKernels();
    };
    const auto isInDoubt = [](const DeviceAnswer& answer) {
        return answer.status > Status::Unsupported || answer.singleResults;
    };
    return !explanation.observed && std::ranges::any_of(explanation.answers, ranKernel) &&
           std::ranges::none_of(explanation.answers, isInDoubt);
}

std::string devicesText(const Explanation& explanation)
{
    std::vector<const DeviceAnswer*> differing;
    std::vector<std::string> agreeing;
    for (const DeviceAnswer& answer : explanation.answers) {
        if (answer.status == Status::Ok && answer.cause != Cause::None) {
            differing.push_back(&answer);
        } else if (answer.status == Status::Ok) {
            agreeing.push_back(subjectInWords(explanation[answer.device], answer.options));
        }
    }
    if (differing.empty()) {
        const bool noneCanRun =
            !explanation.answers.empty() && std::ranges::all_of(explanation.answers, [](const DeviceAnswer& answer) {
                return answer.status == Status::Unsupported;
            });
        return noneCanRun ? "None of these devices can run it."
               : agreeing.empty()
                   ? ""
                   : fmt::format("{} agrees with IEEE{}.",
                                 agreeing.size() == 1                            ? agreeing.front()
                                 : agreeing.size() == explanation.answers.size() ? "Every device"
                                                                                 : "Every device that ran it",
                                 clearsDrivers(explanation) ? ", so no driver is at fault" : "");
    }
    std::ranges::stable_sort(differing, {},
                             [](const DeviceAnswer* answer) { return answer->verdict != Verdict::Violates; });
    std::string text = differenceText(explanation, *differing.front());
    if (differing.size() > 1) {
        text += fmt::format(" {} from IEEE too.",
                            differing.size() == 2
                                ? subjectInWords(explanation[differing.back()->device], differing.back()->options) +
                                      " differs"
                                : fmt::format("{} others differ", differing.size() - 1));
    }
    if (!agreeing.empty() && agreeing.size() <= 3) {
        text += fmt::format(" {} {} with IEEE.", listInWords(agreeing), agreeing.size() == 1 ? "agrees" : "agree");
    }
    return text;
}

/// As in 1/3, which is seldom meant to be 0.
std::string wholeDivisionText(const Formula& formula)
{
    for (const Node& promotion : formula.nodes) {
        if (promotion.kind != Node::Kind::Promotion || !isFloating(promotion.type)) {
            continue;
        }
        const Node& node = formula[promotion.arguments.front()];
        const auto isLiteral = [&](NodeId id) { return formula[id].kind == Node::Kind::Literal; };
        if (node.is(Operator::Divide) && !isFloating(node.type) && std::ranges::all_of(node.arguments, isLiteral)) {
            const Wide quotient =
                formula[node.arguments[0]].literal.value() / formula[node.arguments[1]].literal.value();
            if (std::isfinite(quotient) && quotient != std::trunc(quotient)) {
                return fmt::format("{} divides two integers, so it is {:.0f}.",
                                   sourceText(formula, promotion.arguments.front()), std::trunc(quotient));
            }
        }
    }
    return "";
}

/// Where a rewritten formula is the better remedy, a port may still want the bits of other devices.
std::string wayToIeee(const Device& device, const DeviceAnswer& answer, const std::optional<Row>& ieee)
{
    const TriedRemedy& first = answer.remedies.front();
    const bool getsThere = !first.isRecommended && first.options != answer.options && ieee &&
                           std::ranges::equal(*ieee, first.results, sameResult);
    return getsThere ? fmt::format(" For IEEE's very bits instead, build with {}.",
                                   BuildSettings::of(device, first.options).inWords())
                     : "";
}

/// What a device that breaks no rule gives instead.
std::string ruledOutText(const ObservedValue& sighting)
{
    const std::string lowest = decimalText(sighting.lowest);
    const std::string highest = decimalText(sighting.highest);
    return fmt::format("Rounding is not the cause of {}: a device that keeps to OpenCL's limits {}{}.", sighting.text,
                       lowest == highest ? "gives " + lowest : fmt::format("stays between {} and {}", lowest, highest),
                       sighting.mayBeNan ? ", or gives NaN" : "");
}

} // namespace

std::string lanesText(std::span<const Scalar> lanes)
{
    std::vector<std::string> texts(lanes.size());
    std::ranges::transform(lanes, texts.begin(), decimalText);
    return texts.size() == 1 ? texts.front() : "(" + join(texts, ", ") + ")";
}

std::string subjectInWords(const Device& device, const OptionSet& options)
{
    return options.flags().empty() ? device.label : device.label + " with " + options.text();
}

std::string causeInWords(Cause cause)
{
    switch (cause) {
    case Cause::None: return "none";
    case Cause::Contraction: return "a product fused into a sum";
    case Cause::Reassociation: return "the compiler rearranging the arithmetic";
    case Cause::Flush: return "a subnormal flushed to zero";
    case Cause::ApproximateBuiltin: return "an approximate built-in";
    case Cause::ApproximateDivide: return "an approximate division or square root";
    case Cause::FiniteMath: return "the compiler assuming that no value is NaN or infinite";
    case Cause::SignedZero: return "the sign of a zero";
    case Cause::ConversionOverflow: return "a conversion of a value that its destination cannot hold";
    case Cause::LiteralPrecision: return "a double literal read as a float";
    case Cause::LaneInterference: return "one lane of a vector spoiling another";
    case Cause::Unwritten: return "a store that never happened";
    case Cause::Unexplained: break;
    }
    return "unexplained";
}

std::string launchSizesInWords(const DeviceAnswer& answer)
{
    return answer.singleResults
               ? fmt::format("A launch of many work-items gives {}, but a launch of only one gives {}.",
                             lanesText(answer.results), lanesText(*answer.singleResults))
               : "";
}

std::string counterexampleInWords(const InputPoint& point, const Counterexample& example)
{
    return fmt::format("worse at {}, where it gives {} in place of {}",
                       InputPoint{point.formula, point.width, example.inputs}.text(), lanesText(example.results),
                       lanesText(example.resultsAsWritten));
}

std::string observedInWords(const ObservedValue& sighting)
{
    const auto byRounding = [&](const std::string& how) {
        return fmt::format("Rounding can account for {}: {}.", sighting.text, how);
    };
    const auto byOptions = [&](const std::string& how) {
        return fmt::format("Building with {} can account for {}: {}.", sighting.options.text(), sighting.text, how);
    };
    const std::string noLimit = "the specification sets no limit on the error of " + sighting.step;
    switch (sighting.origin.value()) {
    case Origin::Ieee: return byRounding("it is what IEEE arithmetic gives");
    case Origin::StepLimits: return byRounding("it is within what the limits of the formula's steps allow");
    case Origin::Device: return byRounding("a device gave just that here");
    case Origin::WiderType: return byRounding("it is what wider arithmetic gives");
    case Origin::NarrowerType:
        return byRounding(
            fmt::format("it is the result in {}, so something was computed or stored in that narrower type",
                        nameOf(sighting.narrowerType)));
    case Origin::TowardZero:
        return byRounding("it is the result of rounding toward zero, as an embedded device may do");
    case Origin::FastPow:
        return byOptions(
            fmt::format("CUDA then computes {} through a logarithm, which is NaN for a negative base", sighting.step));
    case Origin::Options:
        return byOptions(sighting.step.empty()
                             ? "the compiler may then give that result"
                             : fmt::format("there is then no limit on the error of {} at this input", sighting.step));
    case Origin::UnlimitedStep:
        return byRounding(noLimit + ". No device here gave it, though, so another cause is possible too");
    case Origin::Sensitivity:
        return byRounding("the formula is so sensitive here that allowed errors can give any value");
    case Origin::LeftOpen:
        return fmt::format("Rounding is not the cause of {}, and nothing need be wrong with the inputs: the "
                           "specification leaves this result to each device.",
                           sighting.text);
    case Origin::SuspectDevice:
        return ruledOutText(sighting) + " A device here gave it too, so look at that device's compiler and driver.";
    case Origin::Unknown: break;
    }
    return ruledOutText(sighting) + " The compiler or driver that gave it may be at fault. So may the inputs, the "
                                    "indexing, or a kernel that ran more than once.";
}

std::string conclusionOf(const Explanation& explanation)
{
    const std::string devices = devicesText(explanation);
    const bool someDiffer = std::ranges::any_of(explanation.answers,
                                                [](const DeviceAnswer& answer) { return answer.cause != Cause::None; });
    std::vector<std::string> sentences{devices};
    // Beside a device's difference, the last digit of a typed decimal is no news.
    if (!explanation.hazards.empty() && !(someDiffer && explanation.hazards.front().hazard == Hazard::Representation)) {
        sentences.insert(someDiffer ? sentences.end() : sentences.begin(), explanation.hazards.front().sentence);
    } else if (const auto ieee = ieeeOf(explanation); ieee && !someDiffer) {
        sentences.insert(sentences.begin(), fmt::format("IEEE arithmetic gives {}.", lanesText(*ieee)));
    }
    for (const DeviceAnswer& answer : explanation.answers) {
        if (answer.status > Status::Unsupported) {
            sentences.push_back(fmt::format("{} could not be measured ({}).",
                                            subjectInWords(explanation[answer.device], answer.options),
                                            nameOf(answer.status)));
        }
    }
    if (explanation.observed) {
        sentences.insert(sentences.begin(), explanation.observed->sentence);
    }
    sentences.insert(sentences.begin(), wholeDivisionText(explanation.point.formula));
    std::erase(sentences, "");
    return join(sentences, " ");
}

std::string remedyOf(const Explanation& explanation)
{
    std::vector<const DeviceAnswer*> answers;
    std::ranges::transform(explanation.answers, std::back_inserter(answers),
                           [](const DeviceAnswer& answer) { return &answer; });
    std::ranges::stable_partition(answers, [](const DeviceAnswer* answer) { return answer->cause != Cause::None; });
    for (const DeviceAnswer* answer : answers) {
        const auto remedy = std::ranges::find_if(answer->remedies, &TriedRemedy::isRecommended);
        if (remedy == answer->remedies.end()) {
            continue;
        }
        const bool isRewritten = join(words(remedy->formula), "") != join(words(explanation.point.formula.text), "");
        const std::optional<Row> ieee = ieeeOf(explanation);

        const bool isIeees = !isRewritten && ieee && std::ranges::equal(*ieee, remedy->results, sameResult);
        const bool isFurther = !answer->errors.empty() && answer->errors.front() &&
                               explanation.result.front().error > answer->errors.front();
        return fmt::format("{}{}. On {} that gives {}{}.{}", remedy->title, isRewritten ? ": " + remedy->formula : "",
                           explanation[answer->device].label, lanesText(remedy->results),
                           isIeees ? (isFurther ? ", IEEE's very bits, though these are further from the exact value"
                                                : ", IEEE's very bits")
                           : remedy->error == 0.0 ? ", which is what was meant"
                           : remedy->error && remedy->type == explanation.point.formula.type
                               ? fmt::format(", {:.2g} ULP from what was meant", *remedy->error)
                               : "",
                           wayToIeee(explanation[answer->device], *answer, ieee));
    }
    return "";
}

} // namespace ulpscope
