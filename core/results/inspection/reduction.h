#pragma once

#include "core/results/inspection/chart_data.h"
#include "core/results/inspection/error_axis.h"

namespace ulpscope {

/// A result that a height or a shade cannot show, from the mildest to the gravest.
enum class Anomaly : std::uint8_t { None, Flushed, WrongSpecial, OverLimit, Infinite, Nan, Unwritten };

constexpr auto enumNames(Anomaly)
{
    return std::array{"", "flushed", "wrong special value", "violates", "infinite", "NaN", "unwritten"};
}

/// What to draw for one sample.
struct Amount {
    std::optional<double> value;
    Anomaly anomaly = Anomaly::None;
};

/// An error counts here just when it counts towards a cell's largest.
Amount amountOf(const SampleError& error, Metric metric);
std::vector<Amount> errorAmounts(const Assessment& assessment, Metric metric);
/// The distance between two traces' results, for each sample of the first. In ULP it is the steps between them.
std::vector<Amount> distanceAmounts(const Trace& first, const Trace& second, Metric metric);

/// An absolute error at that exact value, in another measure.
double inMetric(Wide error, Wide exact, ScalarType type, Metric metric, double scale);

/// The worst of the samples that fall in one pixel or tile. A mean would hide the one bad input.
struct Bucket {
    bool isEmpty = true;
    std::optional<double> worst;
    std::size_t worstSample = 0;
    Anomaly anomaly = Anomaly::None;
    std::size_t anomalousSample = 0;

    void add(const Amount& amount, std::size_t sample);
};

std::vector<Bucket> bucketsAlong(const InputAxis& axis, std::size_t count, const Table& inputs,
                                 const std::vector<Amount>& amounts);

/// The samples at which the amounts stop rising or stop falling, and the first and the last.
std::vector<std::size_t> turningPoints(const std::vector<Amount>& amounts);

struct Tiles {
    std::size_t columns = 0;
    std::size_t rows = 0;
    std::vector<Bucket> buckets; ///< Row by row, from the bottom.

    const Bucket& at(double x, double y) const { return buckets[partAt(y, rows) * columns + partAt(x, columns)]; }
};

/// At most that many columns and rows; fewer where there are too few samples to fill them.
Tiles tilesOver(const InputAxis& across, const InputAxis& up, std::size_t columns, std::size_t rows,
                const Table& inputs, const std::vector<Amount>& amounts);

/// How many of the amounts fall in each of `count` equal parts of the axis.
std::vector<std::uint64_t> histogramOf(const std::vector<Amount>& amounts, const ErrorAxis& axis, std::size_t count);

} // namespace ulpscope
