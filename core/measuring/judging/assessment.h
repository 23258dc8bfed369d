#pragma once

#include "core/measuring/judging/reference.h"
#include "core/records/run/results.h"

#include "core/records/run/figures.h"
#include <memory>

namespace ulpscope {

/// The share of the scale below which the scaled error is absolute rather than relative.
inline constexpr double scaleFloor = 0.001;

/// How one sample came out. With several outputs, each figure is the worst of them.
struct SampleError {
    Outcome outcome = Outcome::Undefined;
    Conformance conformance = Conformance::Unjudged;
    std::uint8_t output = 0; ///< The one that came out worst.
    bool isWronglyNonFinite =
        false; ///< NaN, infinite or unwritten, where the exact value is an ordinary number of the type.
    bool isOutsideDomain = false; ///< The inputs are numbers, but there is no real value.
    float ulpDoubt = 0;           ///< How far the estimates may be off; 0 once they are certified.
    float scaledDoubt = 0;
    std::array<double, 4> errors{};

    double in(Metric metric) const { return errors[static_cast<std::size_t>(metric)]; }
    /// Whether the errors mean anything: the result and the exact value are both numbers.
    bool hasError() const
    {
        return outcome == Outcome::Measured || outcome == Outcome::Flushed || outcome == Outcome::WrongSpecial;
    }
};

/// What is true of a stretch of samples as a whole.
struct Tally {
    std::array<std::uint64_t, enumNames(Outcome{}).size()> outcomes{};
    bool somePass = false;
    bool someUnjudged = false; ///< Apart from undefined ones.
    bool someExcused = false;
    bool someViolate = false;
    std::uint64_t wronglyNonFinite = 0;
    std::uint64_t outsideDomain = 0;

    void add(const SampleError& error);
    void add(const Tally& more);
};

/// Every result of one cell, judged. Outcomes and standings are final; errors may be estimates, good to 0.04 ULP or 1%.
/// Safe to read from several threads.
class Assessment {
public:
    /// `scale` is the S of the scaled error; with 0, the scaled error is the relative one.
    Assessment(std::shared_ptr<const Reference> reference, Judge judge, Results results, double scale,
               const std::stop_token& stop = {});

    /// A strict IEEE device on the reference's inputs.
    static Assessment ofIeee(const std::shared_ptr<const Reference>& reference, const Formula& formula, Width width,
                             double scale, const std::stop_token& stop = {});

    const std::shared_ptr<const Reference>& sharedReference() const { return m_reference; }
    const Reference& reference() const { return *m_reference; }
    const Judge& judge() const { return m_judge; }
    const Results& results() const { return m_results; }
    double scale() const { return m_scale; }
    const std::vector<SampleError>& errors() const { return m_errors; }
    const Tally& tally() const { return m_tally; }

    /// The sample's errors from MPFR. Show no other for a single input.
    SampleError certified(std::size_t sample) const;
    /// The sample with the largest certified error in ULP or scaled; the first of several. In ULP, flushes and wrong
    /// special values do not count.
    std::optional<std::size_t> worst(Metric metric, const std::stop_token& stop = {}) const;

private:
    /// For the scaled and the ULP error, what a slice's largest is at least and at most.
    using Peaks = std::array<Bounds<double>, 2>;

    /// The short way, which most samples take. False if this one cannot.
    bool assessOrdinary(std::size_t sample, const OrdinaryRule& rule);
    SampleError assess(std::size_t sample, Row& inputs, bool certify) const;

    std::shared_ptr<const Reference> m_reference;
    Judge m_judge;
    Results m_results;
    double m_scale;
    std::vector<SampleError> m_errors;
    std::vector<Peaks> m_peaks;
    Tally m_tally;
};

} // namespace ulpscope
