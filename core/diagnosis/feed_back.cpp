#include "core/diagnosis/feed_back.h"

#include "core/backend/program_source.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/diagnosis/references.h"
#include "core/diagnosis/trial.h"
#include "core/diagnosis/wording.h"
#include "core/number/scalar_text.h"

#include <fmt/core.h>

#include <algorithm>

namespace ulpscope {
namespace {

std::size_t checkedInput(const DriftQuestion& question)
{
    const InputPoint& start = question.start;
    const std::optional<std::size_t> input = start.formula.inputNamed(question.fedInput);
    if (!input) {
        throw InputError(fmt::format("The formula has no input '{}' to feed the result into.", question.fedInput));
    }
    const ScalarType type = start.formula.inputs[*input].type;
    if (type != start.formula.outputs.front().type) {
        throw InputError(
            fmt::format("The result is of type {0}, and {1} of type {2}. Cast the result, as in ({2})(...).",
                        nameOf(start.formula.outputs.front().type), question.fedInput, nameOf(type)));
    }
    if (question.repetitions < 1 || question.repetitions > maxRepetitions) {
        throw InputError(fmt::format("The number of repetitions must be from 1 to {}.", withThousands(maxRepetitions)));
    }
    const bool hasOneValue = std::ranges::all_of(start.values, [](const InputValue& value) {
        return std::ranges::count(value.lanes, value.lanes.front()) == std::ssize(value.lanes);
    });
    if (start.width.value > 1 && (start.formula.crossesLanes() || !hasOneValue)) {
        throw InputError("Drift follows one value, so every lane must hold the same, and keep to itself.");
    }
    return *input;
}

/// The repetitions in real arithmetic, for as long as 4,096 bits can pin them down. A chaotic formula uses up a few
/// bits each time.
std::vector<Exact> exactRepetitions(const DriftQuestion& question, std::size_t fed, const std::stop_token& stop)
{
    constexpr int neededBits = 70;
    const Calculation calculation = lower(question.start.formula, Width(1));
    std::vector<Exact> values;
    for (const mpfr_prec_t precision : {192, 1024, 4096}) {
        std::vector<Enclosure> inputs;
        inputs.reserve(question.start.values.size());
        for (const InputValue& value : question.start.values) {
            inputs.push_back(Enclosure::of(value.lanes.front().value()));
        }
        values.clear();
        while (values.size() < question.repetitions) {
            throwIfStopped(stop);
            const Enclosure& next = inputs[fed] = enclose(calculation, inputs, precision);
            BigFloat width;
            mpfr_sub(width, next.high, next.low, MPFR_RNDU);
            const Wide value = next.low.toWide();
            if (!next.isKnown() ||
                (!next.isPoint() &&
                 !(width.toWide() <= std::ldexp(std::max(std::fabs(value), 0x1p-1100L), -neededBits)))) {
                break;
            }
            BigFloat remainder;
            mpfr_sub(remainder, next.low, BigFloat::exactly(value), MPFR_RNDN);
            values.push_back({Exact::Kind::Certain, value, std::fabs(value) < 0x1p15000L ? remainder.toWide() : 0});
        }
        if (values.size() == question.repetitions) {
            break;
        }
    }
    return values;
}

/// Ends early where `next` gives nothing.
Trajectory repeat(const DriftQuestion& question, std::size_t fed,
                  const std::function<std::optional<Scalar>(const InputPoint&)>& next)
{
    Trajectory trajectory;
    InputPoint point = question.start;
    while (trajectory.values.size() < question.repetitions) {
        const std::optional<Scalar> value = next(point);
        if (!value) {
            break;
        }
        std::ranges::fill(point.values[fed].lanes, trajectory.values.emplace_back(*value));
    }
    return trajectory;
}

DeviceDrift driftOf(const Subject& subject, Trials& trials, const DriftQuestion& question, std::size_t fed)
{
    DeviceDrift drift{subject.device.id, subject.options, Status::Ok,
                      translationRemark(question.start.formula, subject.device, subject.options)};
    drift.trajectory = repeat(question, fed, [&](const InputPoint& point) -> std::optional<Scalar> {
        try {
            const Results results = trials.run(point, subject.options);
            if (results.unwritten.empty()) {
                return results.values.front()[0];
            }
            drift.message =
                "The kernel stored no result at " +
                InputPoint::ofSamples(point.formula, point.width, std::array{rowOf(point.samples(), 0)}).text() + ".";
        } catch (const DeviceFailure& failure) {
            drift.status = failure.status();
            drift.message = failure.what();
        }
        return std::nullopt;
    });
    return drift;
}

std::string conclusionOf(const Drift& drift)
{
    const Row& ieee = drift.ieee.values;
    const auto gapAtEnd = [&](const DeviceDrift& result) {
        const std::size_t last = std::min(result.trajectory.values.size(), ieee.size()) - 1;
        const Scalar value = result.trajectory.values[last];
        return sameResult(value, ieee[last])         ? 0
               : value.isNan() || ieee[last].isNan() ? ~std::uint64_t{0}
                                                     : stepsBetween(value, ieee[last]);
    };
    const DeviceDrift* farthest = nullptr;
    std::vector<std::string> faithful;
    for (const DeviceDrift& result : drift.results) {
        if (result.firstDifference && (!farthest || gapAtEnd(result) > gapAtEnd(*farthest))) {
            farthest = &result;
        } else if (!result.firstDifference && !ieee.empty() && result.trajectory.values.size() >= ieee.size()) {
            faithful.push_back(subjectInWords(drift[result.device], result.options));
        }
    }
    std::vector<std::string> sentences;
    if (farthest) {
        const std::size_t last = std::min(farthest->trajectory.values.size(), ieee.size()) - 1;
        const Scalar value = farthest->trajectory.values[last];
        const std::string end =
            gapAtEnd(*farthest) == 0
                ? "the two agree again"
                : fmt::format("it gives {} for IEEE's {}{}", decimalText(value), decimalText(ieee[last]),
                              value.isFinite() && ieee[last].isFinite()
                                  ? fmt::format(", {} ULP apart", withThousands(gapAtEnd(*farthest)))
                                  : "");
        sentences.push_back(fmt::format("{} parts from IEEE arithmetic at repetition {}. After {}, {}.",
                                        subjectInWords(drift[farthest->device], farthest->options),
                                        *farthest->firstDifference, withThousands(last + 1), end));
    }
    if (!faithful.empty()) {
        sentences.push_back(fmt::format("{} {} IEEE's bits through {}.", listInWords(faithful),
                                        faithful.size() == 1 ? "keeps" : "keep", counted(ieee.size(), "repetition")));
    }
    if (const auto lost = std::ranges::find_if_not(ieee, &Scalar::isFinite); lost != ieee.end()) {
        sentences.push_back(fmt::format("IEEE arithmetic itself reaches {} at repetition {}.", decimalText(*lost),
                                        lost - ieee.begin() + 1));
    }
    return sentences.empty() ? "No device could be measured." : join(sentences, " ");
}

} // namespace

Drift feedBack(const DriftQuestion& question, const std::stop_token& stop)
{
    Drift drift{question.start, checkedInput(question)};
    drift.ieee =
        repeat(question, drift.fedInput, [&, stepper = Stepper(question.start)](const InputPoint& point) mutable {
            throwIfStopped(stop);
            stepper.moveTo(point.values);
            return stepper.resultOf(stepper.ieee()).front();
        });
    drift.devices = devicesOf(question.subjects);
    drift.results.resize(question.subjects.size());
    const Question asked{.point = question.start, .timeout = question.timeout};
    std::vector<Exact> exact;
    concurrently(drift.devices.size() + 1, [&](std::size_t device) {
        if (device == drift.devices.size()) {
            exact = exactRepetitions(question, drift.fedInput, stop);
            return;
        }
        Trials trials(drift.devices[device], asked, stop);
        for (std::size_t i = 0; i < question.subjects.size(); ++i) {
            if (question.subjects[i].device.id == trials.device().id) {
                drift.results[i] = driftOf(question.subjects[i], trials, question, drift.fedInput);
            }
        }
    });

    const auto measureErrors = [&](Trajectory& trajectory) {
        for (const Scalar value : trajectory.values) {
            const std::size_t i = trajectory.errors.size();
            trajectory.errors.push_back(i < exact.size() ? errorInUlps(value, exact[i], value.type()) : std::nullopt);
        }
    };
    measureErrors(drift.ieee);
    for (DeviceDrift& result : drift.results) {
        const Row& values = result.trajectory.values;
        measureErrors(result.trajectory);
        const auto [own, ieee] = std::ranges::mismatch(values, drift.ieee.values, sameResult);
        if (own != values.end() && ieee != drift.ieee.values.end()) {
            result.firstDifference = own - values.begin() + 1;
        }
    }
    drift.sentence = conclusionOf(drift);
    return drift;
}

} // namespace ulpscope
