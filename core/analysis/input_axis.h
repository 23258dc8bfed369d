#pragma once

#include "core/probe/probe.h"

namespace ulpscope {

/// A labelled place on an axis. Positions run from 0 to 1, so no huge or tiny number reaches the drawing code.
struct Tick {
    double position = 0;
    std::string label;
};

/// Narrower ranges for some inputs, by name.
using Zoom = std::map<std::string, Range>;

/// The probe's inputs with the zoom's ranges in place of its own, rounded to its types.
InputSet zoomedInputs(const Probe& probe, const Zoom& zoom);

/// Which of `count` equal parts of an axis holds a position.
std::size_t partAt(double position, std::size_t count);

/// The least of 1, 2, 5, 10, 20 and so on, at any power of ten, that is no less than `least`.
Wide roundStep(Wide least);

/// Lays one input's range along a chart: evenly, or so that every exponent gets the same room.
class InputAxis {
public:
    InputAxis(const Probe& probe, Width width, std::size_t input, const Zoom& zoom = {});

    const std::string& inputName() const { return m_name; }
    /// The same, or the name of its first lane if the formula takes whole vectors.
    const std::string& columnName() const { return m_columnName; }
    std::size_t column() const { return m_column; }
    const Range& range() const { return m_range; }
    std::string title() const;

    double positionOf(Scalar value) const;
    Scalar valueAt(double position) const;
    Range between(double from, double to) const;
    /// `wanted`, or the number of values in the range if that is less.
    std::size_t partsUpTo(std::size_t wanted) const;
    /// As many as fit when there is room for that many letters.
    std::vector<Tick> ticks(std::size_t letters) const;

    bool operator==(const InputAxis&) const = default;

private:
    enum class Mapping : std::uint8_t { Linear, Patterns, SymmetricLog };

    Wide coordinateOf(Scalar value) const;
    std::vector<Scalar> tickValues(std::size_t intervals) const;

    std::string m_name;
    std::size_t m_column;
    std::string m_columnName;
    Range m_range;
    Mapping m_mapping = Mapping::Linear;
    Wide m_start = 0;
    Wide m_span = 1;
};

} // namespace ulpscope
