#include "core/measuring/judging/assessment.h"

#include "core/basics/base/parallel.h"

#include <algorithm>

namespace ulpscope {
namespace {

constexpr std::size_t sliceSize = 2048;

/// Bounds on the error by which a sample is ranked; negative if it is not.
[[gnu::always_inline]] inline Bounds<double> rankOf(const SampleError& error, Metric metric)
{
    if (metric == Metric::Ulp ? error.outcome != Outcome::Measured : !error.hasError()) {
        return {-1, -1};
    }
    const double doubt = metric == Metric::Ulp ? error.ulpDoubt : error.scaledDoubt;
    return {error.in(metric)-doubt, error.in(metric) + doubt};
}

double ratio(Wide error, Wide unit)
{
    constexpr Wide largest = std::numeric_limits<double>::max();
    return error == 0 ? 0 : static_cast<double>(std::min(error / unit, largest));
}

/// Rounds up, so that a doubt never vanishes.
float doubtOf(double doubt)
{
    return doubt == 0 ? 0 : std::max(static_cast<float>(doubt) * 1.001F, std::numeric_limits<float>::min());
}

} // namespace

void Tally::add(const SampleError& error)
{
    ++outcomes[static_cast<std::size_t>(error.outcome)];
    somePass |= error.conformance == Conformance::Passes;
    someUnjudged |= error.conformance == Conformance::Unjudged && error.outcome != Outcome::Undefined;
    someExcused |= error.conformance == Conformance::Excused;
    someViolate |= error.conformance == Conformance::Violates;
    wronglyNonFinite += error.isWronglyNonFinite ? 1 : 0;
    outsideDomain += error.isOutsideDomain ? 1 : 0;
}

void Tally::add(const Tally& more)
{
    std::ranges::transform(outcomes, more.outcomes, outcomes.begin(), std::plus());
    somePass |= more.somePass;
    someUnjudged |= more.someUnjudged;
    someExcused |= more.someExcused;
    someViolate |= more.someViolate;
    wronglyNonFinite += more.wronglyNonFinite;
    outsideDomain += more.outsideDomain;
}

Assessment::Assessment(std::shared_ptr<const Reference> reference, Judge judge, Results results, double scale,
                       const std::stop_token& stop)
    : m_reference(std::move(reference)),
      m_judge(std::move(judge)),
      m_results(std::move(results)),
      m_scale(scale),
      m_errors(m_reference->size()),
      m_peaks((m_errors.size() + sliceSize - 1) / sliceSize)
{
    std::mutex mutex;
    const auto rule = m_results.unwritten.empty() ? m_judge.ordinaryRule() : std::nullopt;
    const auto assessSlice = [&](std::size_t begin, std::size_t end) {
        Row inputs(m_reference->inputs().size());
        Tally tally;
        Peaks peaks{{{-1, -1}, {-1, -1}}};
        for (std::size_t sample = begin; sample < end; ++sample) {
            if (!rule || !assessOrdinary(sample, *rule)) {
                m_errors[sample] = assess(sample, inputs, false);
            }
            tally.add(m_errors[sample]);
            for (const Metric metric : {Metric::Scaled, Metric::Ulp}) {
                Bounds<double>& peak = peaks[static_cast<std::size_t>(metric)];
                const Bounds<double> rank = rankOf(m_errors[sample], metric);
                peak = {std::max(peak.low, rank.low), std::max(peak.high, rank.high)};
            }
        }
        m_peaks[begin / sliceSize] = peaks;
        const std::scoped_lock lock(mutex);
        m_tally.add(tally);
    };
    parallelFor(m_errors.size(), sliceSize, assessSlice, stop);
}

Assessment Assessment::ofIeee(const std::shared_ptr<const Reference>& reference, const Formula& formula, Width width,
                              double scale, const std::stop_token& stop)
{
    return {reference, Judge(formula, width, {.isBoundByOpenCl = false}, {}), {reference->ieee(stop)}, scale, stop};
}

SampleError Assessment::certified(std::size_t sample) const
{
    Row inputs(m_reference->inputs().size());
    return assess(sample, inputs, true);
}

bool Assessment::assessOrdinary(std::size_t sample, const OrdinaryRule& rule)
{
    const OrdinaryValue& value = m_reference->ordinary(sample);
    const auto result = static_cast<double>(m_results.values.front()[sample].value());
    const double distance = std::fabs((result - value.head) - value.tail);
    if (value.head == 0 || !((distance + value.radius) * value.perUlp < rule.belowUlps)) {
        return false;
    }
    const double error = distance <= value.radius ? 0 : distance;
    const double doubt = value.radius + (distance - error) + distance * 0x1p-50;
    const double size = std::fabs(value.head);
    const double perScaled = 1 / std::max(size, scaleFloor * m_scale);
    m_errors[sample] = {Outcome::Measured,
                        rule.conformance,
                        0,
                        false,
                        false,
                        doubtOf(doubt * value.perUlp),
                        doubtOf(doubt * perScaled),
                        {error * perScaled, error * value.perUlp, error / size, error}};
    return true;
}

SampleError Assessment::assess(std::size_t sample, Row& inputs, bool certify) const
{
    for (std::size_t column = 0; column < inputs.size(); ++column) {
        inputs[column] = m_reference->inputs()[column][sample];
    }
    if (std::ranges::binary_search(m_results.unwritten, sample)) {
        const Exact exact = m_reference->exact(sample, 0);
        const bool isNumber = exact.hasValue() && Scalar::rounded(m_results.values[0].type(), exact.value).isFinite();
        return {Outcome::Unwritten, conformanceOfNoResult(m_judge.rules(), inputs, exact), 0, isNumber};
    }

    SampleError error;
    for (std::size_t output = 0; output < m_results.values.size(); ++output) {
        const Scalar result = m_results.values[output][sample];
        const Estimate& estimate = m_reference->estimate(sample, output);
        std::optional<Ruling> ruling = certify ? std::nullopt : m_judge.quickRuling(inputs, result, output, estimate);
        Wide size = std::fabs(estimate.bounds.low);
        if (!ruling) {
            const Exact exact = m_reference->exact(sample, output);
            ruling = m_judge.ruling(inputs, result, output, exact);
            size = std::fabs(exact.value);
            error.isWronglyNonFinite = error.isWronglyNonFinite ||
                                       (!result.isFinite() && ruling->outcome != Outcome::Undefined &&
                                        exact.hasValue() && Scalar::rounded(result.type(), exact.value).isFinite());
        }
        if (output == 0 && ruling->outcome == (result.isNan() ? Outcome::Measured : Outcome::WrongNan)) {
            error.isOutsideDomain = std::ranges::all_of(inputs, &Scalar::isFinite);
        }
        const Wide scaledUnit = std::max<Wide>(size, scaleFloor * m_scale);
        const std::array errors{ratio(ruling->error, scaledUnit), ratio(ruling->error, ruling->ulp),
                                ratio(ruling->error, size), ratio(ruling->error, 1)};
        const auto badness = [](Conformance conformance, Outcome outcome, double ulps) {
            return std::tuple(conformance == Conformance::Violates, outcome, ulps);
        };
        if (badness(ruling->conformance, ruling->outcome, errors[static_cast<std::size_t>(Metric::Ulp)]) >
            badness(error.conformance, error.outcome, error.in(Metric::Ulp))) {
            error.output = static_cast<std::uint8_t>(output);
        }
        error.outcome = std::max(error.outcome, ruling->outcome);
        error.conformance = std::max(error.conformance, ruling->conformance);
        error.ulpDoubt = std::max(error.ulpDoubt, doubtOf(ratio(ruling->doubt, ruling->ulp)));
        error.scaledDoubt = std::max(error.scaledDoubt, doubtOf(ratio(ruling->doubt, scaledUnit)));
        std::ranges::transform(error.errors, errors, error.errors.begin(),
                               [](double a, double b) { return std::max(a, b); });
    }
    return error;
}

std::optional<std::size_t> Assessment::worst(Metric metric, const std::stop_token& stop) const
{
    const auto peakOf = [&](const Peaks& peaks) { return peaks.at(static_cast<std::size_t>(metric)); };
    double reached = 0;
    for (const Peaks& peaks : m_peaks) {
        reached = std::max(reached, peakOf(peaks).low);
    }
    std::vector<std::size_t> candidates;
    for (std::size_t sample = 0; sample < m_errors.size(); ++sample) {
        if (peakOf(m_peaks[sample / sliceSize]).high < reached) {
            sample += sliceSize - 1;
        } else if (rankOf(m_errors[sample], metric).high >= reached) {
            candidates.push_back(sample);
        }
    }
    if (candidates.empty()) {
        return std::nullopt;
    }
    std::vector<double> settled(candidates.size());
    const auto settle = [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const SampleError& error = m_errors[candidates[i]];
            settled[i] = (error.ulpDoubt > 0 ? certified(candidates[i]) : error).in(metric);
        }
    };
    parallelFor(candidates.size(), sliceSize / 8, settle, stop);
    const auto largest = std::ranges::max_element(settled);
    if (*largest == 0) {
        // With no error anywhere, a number makes a better example than the NaN that comes first.
        const auto plain = std::ranges::find_if(
            candidates, [&](std::size_t sample) { return m_reference->inputs()[0][sample].isFinite(); });
        return plain == candidates.end() ? candidates.front() : *plain;
    }
    return candidates[largest - settled.begin()];
}

} // namespace ulpscope
