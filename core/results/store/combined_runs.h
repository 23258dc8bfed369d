#pragma once

#include "core/records/run/run.h"

namespace ulpscope {

struct RunPart {
    std::string name; ///< Tells its devices from those of the same name in another part, as in "laptop".
    std::shared_ptr<const Run> run;
};

/// Whether a device that two parts share stands once.
enum class SharedDevices : std::uint8_t {
    JoinedIfAlike, ///< If it has the same driver, and no cell of it differs.
    KeptApart,
};

/// Several runs as one. A probe with the same inputs in several of them stands once, so that its cells can be compared.
/// Of devices with the same id the last keeps it, and the others get " in " and their part's name after it.
class CombinedRuns {
public:
    explicit CombinedRuns(const std::vector<RunPart>& parts, SharedDevices shared = SharedDevices::JoinedIfAlike);

    const std::shared_ptr<const Run>& run() const { return m_run; }
    /// What a part's cell is called in the whole.
    CellKey keyOf(std::size_t part, CellKey key) const;
    const DeviceId& idOf(std::size_t part, const DeviceId& device) const { return m_devices[part].at(device); }

private:
    std::vector<std::vector<ProbeId>> m_probes;
    std::vector<std::map<DeviceId, DeviceId>> m_devices;
    std::shared_ptr<const Run> m_run;
};

/// What follows the label of a device that would otherwise be mistaken for one of another part.
std::string partSuffix(const std::string& partName);

/// What makes a probe the same question in another run, whatever its inputs.
std::string identityOf(const Probe& probe);
bool haveSameInputs(const Probe& first, const Probe& second);

/// The plan's devices, and any others that its launches have results of.
std::vector<Device> measuredDevices(const Run& run);

} // namespace ulpscope
