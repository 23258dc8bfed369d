#pragma once

#include "core/formula/formula.h"
#include "core/number/column.h"

#include <map>

namespace ulpscope {

/// Both ends are included.
struct Range {
    Scalar low;
    Scalar high;

    /// Every pattern of the type, NaNs too.
    static Range whole(ScalarType type);
    /// Reads LO:HI, or one value. Throws InputError.
    static Range parse(std::string_view text, ScalarType type);
    /// One less than the number of values, which may be 2^64.
    std::uint64_t steps() const { return high.ordinal().value - low.ordinal().value; }
    bool isFinite() const { return low.isFinite() && high.isFinite(); }
    bool contains(Scalar value) const { return low.ordinal() <= value.ordinal() && value.ordinal() <= high.ordinal(); }
    bool operator==(const Range&) const = default;
};

enum class Spacing : std::uint8_t {
    Even,     ///< Evenly along the number line.
    Patterns, ///< Evenly among the type's values, which reaches every exponent.
    Mixed,    ///< The hard cases, every exponent, and ordinary sizes more densely. Within a range it means Patterns.
};

constexpr auto enumNames(Spacing)
{
    return std::array{"even", "bits", "mixed"};
}

inline constexpr std::size_t maxSampleCount = std::size_t{1} << 24;

/// Describes a set of inputs. Run files hold only this, so the inputs that it stands for must never change.
struct InputSet {
    std::map<std::string, Range> ranges; ///< By input name. An input without one takes every value of its type.
    std::size_t count = 0;
    Spacing spacing = Spacing::Even;

    Range rangeOf(const Port& input) const;
    bool operator==(const InputSet&) const = default;
};

/// The samples, distinct and in ascending order, with a column for each input of `lower(formula, width)`.
/// If the ranges hold no more than `count` samples, these are all of them.
Table generateInputs(const InputSet& set, const Formula& formula, Width width);

/// How many samples the ranges hold in all.
Wide populationOf(const InputSet& set, const Formula& formula, Width width);

/// Whether every floating input has a finite range. Only then is there a scale, and so a grade.
bool isGraded(const InputSet& set, const Formula& formula);

} // namespace ulpscope
