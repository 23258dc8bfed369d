#pragma once

#include "core/basics/number/column.h"
#include "core/records/launch/launch.h"

#include <map>

namespace ulpscope {

/// The contents of some of a launch's `storage`, by their places in it.
using StorageContents = std::map<std::size_t, Buffer>;

/// Numbers of one type that a kernel writes: a buffer, an image, or one member of a buffer of structs.
struct LaunchOutput {
    std::string name; ///< As in "out" or "particles.mass".
    StorageView view;
    std::uint64_t stride = 0; ///< From one element to the next.
    Field field;              ///< Within an element. Its count is that of the lanes or channels.
    /// In elements, if it can be shown as an image; otherwise 0.
    std::uint64_t width = 0;

    std::uint64_t elementCount() const { return view.size / stride; }
    std::uint64_t count() const { return elementCount() * field.count; }
    /// Where a value lies in its storage.
    std::uint64_t offsetOf(std::uint64_t index) const
    {
        return view.offset + index / field.count * stride + field.offset + index % field.count * byteSize(field.type);
    }
    /// As in "out[99]", "out[3].y" or "out(12, 40).x".
    std::string nameOf(std::uint64_t index) const;

    /// Nothing if its storage is not among them.
    std::optional<Column> valuesIn(const StorageContents& contents) const;
};

/// What the kernel may write. `storedTypes`, one for each storage if known, says what a pointer to bytes really holds.
std::vector<LaunchOutput> possibleOutputsOf(const Launch& launch,
                                            const std::vector<std::optional<ScalarType>>& storedTypes = {});

/// How far some values lie from others.
struct Distance {
    std::uint64_t compared = 0;
    std::uint64_t differing = 0; ///< In their bits. Any NaN equals any other.
    /// The largest scaled error. NaN or infinity against another value counts as 1.
    double scaled = 0;
    std::uint64_t worst = 0; ///< An index that has it; if that is 0, the first that differs.
    double gap = 0;          ///< The largest difference between two finite values.
};

/// The scale of an output, as scaled error uses it: the 99th percentile of its finite magnitudes.
double scaleOf(const Column& values);
/// What a gap is measured against: the reference for an error, and the larger value where neither is the truth.
enum class GapBasis : std::uint8_t { Second, Larger };

double scaledDistance(Scalar value, Scalar from, double scale, GapBasis basis = GapBasis::Larger);
/// `isKnown` is empty, or says for each value whether to compare it.
Distance distanceBetween(const Column& values, const Column& from, double scale, const std::vector<bool>& isKnown = {},
                         GapBasis basis = GapBasis::Larger);

} // namespace ulpscope
