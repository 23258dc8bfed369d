#pragma once

#include "core/measuring/launches/launch_context.h"
#include "core/source/variants/strict_variant.h"

namespace ulpscope {

/// A launch made ready for one device and option set: read as that device reads it, and translated if need be.
/// Everything here throws DeviceFailure or Cancelled.
class PreparedKernel {
public:
    PreparedKernel(const Launch& launch, const Device& device, OptionSet options, LaunchContext& context);

    const Device& device() const { return m_launcher->device(); }
    const OptionSet& options() const { return m_options; }
    bool isTranslated() const { return m_isTranslated; }
    /// These are in the device's language. Their lines are those of the user's files.
    const Listing& listing() const { return *m_listing; }
    const Launch& launch() const { return m_launch; }

    /// Runs the user's text.
    LaunchOutcome run() const { return run({m_listing->wholeText, m_launch}); }
    LaunchOutcome run(const KernelVariant& variant) const
    {
        return m_launcher->run(variant.text, m_options, variant.launch);
    }
    LaunchOutcome runStrict(const std::vector<Strictness>& strictness) const;
    /// The compiler's log and code for the user's text.
    protocol::Reply build() const { return m_launcher->listingOf(m_listing->wholeText, m_options, m_launch); }

private:
    void translate(LaunchContext& context);
    Dialect dialect() const;

    DeviceLauncher* m_launcher;
    OptionSet m_options;
    Launch m_launch;
    std::shared_ptr<const Listing> m_listing;
    bool m_isTranslated = false;
};

} // namespace ulpscope
