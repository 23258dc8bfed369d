#include "core/math/reference/estimator.h"

#include "core/basics/base/vectorised.h"

#include <algorithm>
#include <cmath>

namespace ulpscope {
namespace {

using Shape = LibraryFunction::Shape;
using Accuracy = LibraryFunction::Accuracy;

template <typename Real>
constexpr Real infinity = std::numeric_limits<Real>::infinity();

/// Unlike <, puts -0 before +0.
template <typename Real>
bool precedes(Real first, Real second)
{
    return first < second || (first == second && std::signbit(first) && !std::signbit(second));
}

/// Turns computed values into bounds. No bound crosses zero, and underflow and overflow leave one end open.
template <typename Real>
[[gnu::always_inline]] inline void widenEach(Real* low, Real* high, std::size_t count, Real tolerance, Real zeroSpread)
{
    constexpr Real underflow = 4 * std::numeric_limits<Real>::min();
    constexpr Real overflow = std::numeric_limits<Real>::max() / 4;
    for (std::size_t i = 0; i < count; ++i) {
        const Real value = low[i];
        const Real size = std::fabs(value);
        const Real inner = size < underflow ? 0 : size > overflow ? overflow / 2 : size * (1 - tolerance);
        const Real outer = size == 0          ? zeroSpread * underflow
                           : size < underflow ? 2 * underflow
                                              : size * (1 + tolerance);
        const bool isNegative = std::copysign(Real(1), value) < 0;
        low[i] = isNegative ? -outer : inner;
        high[i] = isNegative ? -inner : outer;
    }
}

ULPSCOPE_VECTORISED void widen(double* low, double* high, std::size_t count, double tolerance, bool zeroIsExact = false)
{
    widenEach(low, high, count, tolerance, zeroIsExact ? 0.0 : 2.0);
}

void widen(Wide* low, Wide* high, std::size_t count, Wide tolerance, bool zeroIsExact = false)
{
    widenEach(low, high, count, tolerance, zeroIsExact ? 0.0L : 2.0L);
}

template <typename Real>
bool isExactSum(Real first, Real second, Real sum)
{
    const Real secondPart = sum - first;
    return (first - (sum - secondPart)) + (second - secondPart) == 0;
}

template <typename Real>
bool isFloat(Real value)
{
    return static_cast<float>(value) == value;
}

template <typename Real>
void makeUnknown(Real& low, Real& high)
{
    low = -infinity<Real>;
    high = infinity<Real>;
}

template <typename Real>
void fitIntegers(Real* low, Real* high, std::size_t count, ScalarType type)
{
    for (std::size_t i = 0; i < count; ++i) {
        low[i] = std::trunc(low[i]) + 0;
        high[i] = std::trunc(high[i]) + 0;
        if (!(low[i] == high[i] && low[i] >= lowestOf(type) && high[i] <= highestOf(type))) {
            makeUnknown(low[i], high[i]);
        }
    }
}

} // namespace

template <typename Real>
Estimator<Real>::Estimator(const Calculation& calculation)
    : m_inputs(calculation.inputTypes.size()), m_outputs(calculation.outputs)
{
    m_corner.fill(std::vector<Real>(blockSize));
    m_zeros.fill(std::vector<Real>(blockSize));
    for (const Step& step : calculation.steps) {
        if (step.operation == operations::input) {
            m_inputs[step.input] = StepId(m_slots.size());
        }
        const auto constant = static_cast<Real>(step.constant.value());
        Slot& slot = m_slots.emplace_back(Slot{step, findLibraryFunction(step.operation), nullptr,
                                               std::vector<Real>(blockSize, constant), std::vector<Real>(blockSize)});
        if (slot.function) {
            slot.apply = slot.function->template in<Real>();
            if constexpr (std::is_same_v<Real, double>) {
                const BlockFunction<double> faster = vectorVersionOf(step.operation);
                slot.apply = faster ? faster : slot.apply;
            }
        } else if (!step.arguments.empty() || (constant != step.constant.value() && !step.constant.isNan())) {
            slot.low.assign(blockSize, -infinity<Real>);
            slot.high.assign(blockSize, infinity<Real>);
            slot.isExact = false;
        }
    }
}

template <typename Real>
Real* Estimator<Real>::input(std::size_t index)
{
    Slot& slot = m_slots[m_inputs[index].value];
    slot.isExact = true;
    return slot.low.data();
}

template <typename Real>
void Estimator<Real>::setInputRange(std::size_t index, Bounds<Real> range)
{
    Slot& slot = m_slots[m_inputs[index].value];
    slot.isExact = false;
    slot.low[0] = range.low;
    slot.high[0] = range.high;
}

template <typename Real>
void Estimator<Real>::run(std::size_t count)
{
    for (Slot& slot : m_slots) {
        if (!slot.function) {
            continue;
        }
        std::array<const Real*, 3> points{};
        bool argumentsAreExact = true;
        for (std::size_t i = 0; i < slot.step.arguments.size(); ++i) {
            points[i] = argumentOf(slot, i).low.data();
            argumentsAreExact = argumentsAreExact && argumentOf(slot, i).isExact;
        }
        if (argumentsAreExact) {
            atPoints(slot, points.data(), slot.low.data(), slot.high.data(), count);
        } else if (slot.step.operation == operations::select) {
            select(slot, count);
        } else {
            overIntervals(slot, count);
        }
        if (!isFloating(slot.step.type)) {
            fitIntegers(slot.low.data(), slot.high.data(), count, slot.step.type);
        }
        slot.isExact = std::equal(slot.low.begin(), slot.low.begin() + static_cast<std::ptrdiff_t>(count),
                                  slot.high.begin(), [](Real low, Real high) { return !precedes(low, high); });
    }
}

template <typename Real>
void Estimator<Real>::atPoints(const Slot& slot, const Real* const* points, Real* low, Real* high,
                               std::size_t count) const
{
    slot.apply(points, low, count);
    const Accuracy accuracy = slot.function->accuracy;
    if (accuracy == Accuracy::Exact) {
        std::copy_n(low, count, high);
        return;
    }
    if (accuracy == Accuracy::Approximate) {
        widen(low, high, count, libraryTolerance<Real> * slot.function->toleranceFactor(),
              slot.function->neverUnderflows());
        return;
    }
    const Real sign = slot.step.operation == operations::subtract ? -1 : 1;
    for (std::size_t i = 0; i < count; ++i) {
        const bool isExact = accuracy == Accuracy::Sum
                                 ? isExactSum(points[0][i], sign * points[1][i], low[i])
                                 : accuracy == Accuracy::Product && isFloat(points[0][i]) && isFloat(points[1][i]);
        high[i] = low[i];
        if (!isExact) {
            widen(low + i, high + i, 1, std::numeric_limits<Real>::epsilon());
        }
    }
}

template <typename Real>
void Estimator<Real>::overIntervals(Slot& slot, std::size_t count)
{
    // Each argument is tried at its ends and, where it has them inside, at both zeros.
    std::array<std::vector<const Real*>, 3> choices;
    std::size_t corners = 1;
    const std::size_t arity = slot.step.arguments.size();
    for (std::size_t a = 0; a < arity; ++a) {
        const Slot& argument = argumentOf(slot, a);
        choices[a] = {argument.low.data()};
        if (!argument.isExact) {
            choices[a].push_back(argument.high.data());
            bool anyStraddles = false;
            for (std::size_t i = 0; i < count; ++i) {
                const bool straddles = argument.low[i] < 0 && argument.high[i] > 0;
                m_zeros[2 * a][i] = straddles ? Real(-0.0) : argument.low[i];
                m_zeros[2 * a + 1][i] = straddles ? Real(0.0) : argument.low[i];
                anyStraddles = anyStraddles || straddles;
            }
            if (anyStraddles) {
                choices[a].insert(choices[a].end(), {m_zeros[2 * a].data(), m_zeros[2 * a + 1].data()});
            }
        }
        corners *= choices[a].size();
    }

    for (std::size_t number = 0; number < corners; ++number) {
        std::array<const Real*, 3> points{};
        for (std::size_t a = 0, rest = number; a < arity; rest /= choices[a++].size()) {
            points[a] = choices[a][rest % choices[a].size()];
        }
        if (number == 0) {
            atPoints(slot, points.data(), slot.low.data(), slot.high.data(), count);
            continue;
        }
        auto& [low, high] = m_corner;
        atPoints(slot, points.data(), low.data(), high.data(), count);
        const bool mustRise = number == 1 && slot.function->shape == Shape::Sawtooth;
        for (std::size_t i = 0; i < count; ++i) {
            if (std::isnan(low[i]) != std::isnan(slot.low[i]) || (mustRise && high[i] < slot.low[i])) {
                makeUnknown(slot.low[i], slot.high[i]);
            }
            slot.low[i] = precedes(low[i], slot.low[i]) ? low[i] : slot.low[i];
            slot.high[i] = precedes(slot.high[i], high[i]) ? high[i] : slot.high[i];
        }
    }
    applyShape(slot, count);
}

/// Corrects the hull of the corners where the function is not monotone.
template <typename Real>
void Estimator<Real>::applyShape(Slot& slot, std::size_t count) const
{
    const bool isEquality = slot.step.operation == operations::equal;
    const Slot& first = argumentOf(slot, 0);
    const Slot& last = argumentOf(slot, slot.step.arguments.size() - 1);
    for (std::size_t i = 0; i < count; ++i) {
        bool isBounded = true;
        for (std::size_t a = 0; a < slot.step.arguments.size(); ++a) {
            const Slot& argument = argumentOf(slot, a);
            isBounded = isBounded && !Bounds<Real>{argument.low[i], argument.ends()[i]}.isUnknown();
        }
        const bool firstVaries = first.low[i] < first.ends()[i];
        const bool lastVaries = last.low[i] < last.ends()[i];
        const Real width = firstVaries ? first.ends()[i] - first.low[i] : 0;
        switch (slot.function->shape) {
        case Shape::Monotone: break;
        case Shape::Power: isBounded = isBounded && !(first.low[i] < 0 && lastVaries); break;
        case Shape::Sawtooth: isBounded = isBounded && width < Real(0.25); break;
        case Shape::Wave:
            isBounded = isBounded && width < Real(0.25);
            // A wave strays from its chord by at most curvature * width^2 / 8, and the curvature is below 10.
            if (firstVaries) {
                const Real stray = 2 * width * width + libraryTolerance<Real> * std::fabs(slot.low[i]);
                slot.low[i] -= stray;
                slot.high[i] += stray;
            }
            break;
        case Shape::Irregular:
            const bool areApart = first.ends()[i] < last.low[i] || last.ends()[i] < first.low[i];
            isBounded = isBounded && (!(firstVaries || lastVaries) || (isEquality && areApart));
        }
        if (!isBounded) {
            makeUnknown(slot.low[i], slot.high[i]);
        }
    }
}

template <typename Real>
void Estimator<Real>::select(Slot& slot, std::size_t count) const
{
    const Slot& condition = argumentOf(slot, 0);
    for (std::size_t i = 0; i < count; ++i) {
        const Real low = condition.low[i];
        const Real high = condition.ends()[i];
        const Slot& chosen = argumentOf(slot, low == 0 && high == 0 ? 2 : 1);
        slot.low[i] = chosen.low[i];
        slot.high[i] = chosen.ends()[i];
        if (low < high && low <= 0 && high >= 0) {
            makeUnknown(slot.low[i], slot.high[i]);
        }
    }
}

template class Estimator<double>;
template class Estimator<Wide>;

} // namespace ulpscope
