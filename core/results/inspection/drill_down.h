#pragma once

#include "core/results/inspection/comparison.h"
#include "core/results/inspection/device_result.h"

namespace ulpscope {

struct InputRow {
    Row inputs;
    std::vector<std::string> exact; ///< For each output.
    /// For each trace. A sweep keeps only some of its results, so one may be missing.
    std::vector<std::optional<DeviceResult>> readings;
    DeviceResult ieee;
    std::optional<Gap> gap; ///< Between two traces, if there are just two.
    std::optional<FileLine> line;
};

/// The inputs to list.
struct Region {
    std::vector<std::size_t> traces; ///< They must be comparable.
    Zoom ranges;
    bool includesAgreeing = false;
    /// In place of all that, list the samples nearest to these values of the first inputs.
    Row around;
    Row leading; ///< An input to list first among the worst, even if the traces agree on it.
    enum class Order : std::uint8_t { Worst, Ascending, Descending } order = Order::Worst;
    std::size_t orderingInput = 0; ///< The column of the inputs that ascends or descends.
};

struct DrillDown {
    std::vector<std::string> inputNames;
    std::vector<std::string> outputNames;
    std::vector<std::string> traceNames;
    Metric metric = Metric::Ulp;
    std::vector<InputRow> rows; ///< The first few, in the region's order.
    std::string sentence;
    std::vector<std::size_t> traces;        ///< Those of the study that `traceNames` name.
    std::shared_ptr<const GivenRows> given; ///< The file whose rows are listed, if they are a file's.
    bool comparesPayloads = false;
    std::vector<std::size_t> fixedInputs; ///< Those of `inputNames` that the probe holds at one value.

    /// All the rows. Each takes a certified value, so it is made only when asked for, while the chart's data lives.
    std::size_t count = 0;
    std::size_t differing = 0; ///< In the region, whichever are listed.
    std::function<InputRow(std::size_t)> rowAt;
};

/// The inputs of a region on which the traces disagree; for a single trace, with IEEE arithmetic.
DrillDown drillDown(const ChartData& chartData, const Region& region, Metric metric, const std::stop_token& stop = {});

} // namespace ulpscope
