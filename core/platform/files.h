#pragma once

#include <filesystem>

namespace ulpscope::platform {

/// Puts a folder's entries on the disk, so that a rename in it survives a power cut.
/// Some file systems cannot, so a failure is not reported.
void syncFolder(const std::filesystem::path& folder);

/// From now on, a write past the limit on a file's size fails with an error instead of ending the process.
void reportOversizedWrites();

/// Tells this process's temporary files from those of another that is running.
int processId();

} // namespace ulpscope::platform
