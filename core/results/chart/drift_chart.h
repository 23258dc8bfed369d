#pragma once

#include "core/results/chart/chart.h"

namespace ulpscope {

/// Repetition by repetition: the values, how far each device is from strict IEEE arithmetic, and how far the devices
/// are from one another. Devices that give the same bits share a curve.
Chart driftChart(std::shared_ptr<const Drift> drift, const ChartChoices& choices = {});
/// Launch by launch: each result's largest error against the reference, and its largest distance from another result.
Chart driftChart(std::shared_ptr<const LaunchDrift> drift, const ChartChoices& choices = {});

} // namespace ulpscope
