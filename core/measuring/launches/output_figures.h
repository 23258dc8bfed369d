#pragma once

#include "core/records/run/launches.h"

namespace ulpscope {

/// Works out the scales and every result's figures anew, from the stored contents.
void compareOutputs(MeasuredLaunch& measured);

/// The figures of contents that are not among the launch's results, such as those of a patched kernel.
std::vector<OutputFigures> figuresOf(const StorageContents& contents, const MeasuredLaunch& measured);

/// The distance of one set of contents from another, over all the launch's outputs. `worst` is in `worstOutput`.
struct LaunchDistance : Distance {
    std::size_t worstOutput = 0;
};

/// `limits` may say which values of `from` are known.
LaunchDistance distanceBetween(const StorageContents& contents, const StorageContents& from,
                               const MeasuredLaunch& measured, const LaunchReference& limits = {});

} // namespace ulpscope
