#pragma once

#include "core/records/run/launches.h"

namespace ulpscope {

/// The same for launches with the same place, kernel, sizes and inputs. It leaves out the source.
ContentHash identityOf(const MeasuredLaunch& measured);

/// Adds launches to a run's answers, with their devices renamed as `devices` says. Results for a launch that is there
/// already, with the same source, join that launch's. Throws InputError for a damaged run.
void joinLaunches(std::vector<std::shared_ptr<const Answer>>& answers, const Launches& more,
                  const std::map<DeviceId, Device>& devices);

} // namespace ulpscope
