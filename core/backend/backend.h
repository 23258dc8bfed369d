#pragma once

#include "core/backend/results.h"
#include "core/base/stopwatch.h"
#include "core/driver/device.h"
#include "core/driver/device_failure.h"
#include "core/formula/formula.h"
#include "core/spec/option_set.h"

#include <memory>
#include <stop_token>

namespace ulpscope {

struct Kernel {
    const Formula* formula = nullptr;
    Width width{1};
    OptionSet options;
};

struct Execution {
    Results results;
    std::optional<Seconds> timePerValue;
};

struct DeviceTime {
    Seconds building{0};
    Seconds running{0};
};

/// Runs formulas on one device, from one thread at a time. Calls throw DeviceFailure or Cancelled; after a failure the
/// back end can still be used.
class Backend {
public:
    virtual ~Backend() = default;

    /// Why the device cannot run the formula, or nothing if it can.
    virtual std::optional<std::string> whyUnsupported(const Formula& formula, Width width) const = 0;
    /// Announces the kernels to be run next, which share their options, so that they can be built as one program.
    virtual void expect(std::span<const Kernel> kernels) = 0;
    virtual Execution run(const Kernel& kernel, const Table& inputs) = 0;
    virtual std::optional<IlogbMacros> readIlogbMacros() = 0;

    const DeviceTime& timeSpent() const { return m_time; }

protected:
    DeviceTime& time() { return m_time; }

private:
    DeviceTime m_time;
};

/// `timeout` is how long the driver may go without progress.
std::unique_ptr<Backend> openBackend(const Device& device, Seconds timeout, const std::stop_token& stop);

} // namespace ulpscope
