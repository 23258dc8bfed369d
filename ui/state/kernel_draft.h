#pragma once

#include "core/records/run/launches.h"

#include <filesystem>
#include <stop_token>

class QSettings;

namespace ulpscope::ui {

/// A launch of a run: which of its answers of launches holds it, and its number there.
struct LaunchPlace {
    std::size_t answer = 0;
    std::size_t index = 0;

    bool operator==(const LaunchPlace&) const = default;
};

/// What reading a draft came to. Each part needs the one before it.
struct ReadDraft {
    std::optional<std::string> reloaded; ///< The file's text, if it has changed on the disk.
    std::vector<Diagnostic> errors;
    std::vector<std::string> kernelNames;
    std::shared_ptr<const KernelSource> source; ///< With all that it includes.
    std::string kernel;
    std::vector<Parameter> parameters;
    std::shared_ptr<const Launches> launches; ///< One launch, with no results but the saved outputs.
    std::string problem;                      ///< Why there is none.
};

/// A kernel and its arguments, as a person left them in the editor and the table. Nothing in it need parse.
struct KernelDraft {
    /// Stands for the first file among `texts`.
    static inline const std::string firstFile;

    std::optional<LaunchPlace> base; ///< The launch that it was last run as, or was copied from.
    /// It was copied from a run. Files and arguments then come from `base`, and none is sought on the disk under a name
    /// that the run gives.
    bool isCopy = false;
    bool isChanged = true;    ///< Since `base`.
    std::string path;         ///< Of the file that it was opened from; or empty.
    bool followsFile = false; ///< Its text has not been edited here, so the file is read anew for each run.
    std::map<std::string, std::string> texts; ///< Of the first file, and of included ones that were edited.
    std::string kernel;
    // As they were typed. What is empty is proposed.
    std::string flags;
    std::string global;
    std::string local;
    std::string shared;
    std::map<std::string, std::string> arguments;
    std::string portPath;
    std::map<std::string, std::string> savedOutputs; ///< Files, by argument.

    static KernelDraft copyOf(const Launch& launch, LaunchPlace place);
    /// Reads the keys of the current group, as docs/window.md lists them.
    static KernelDraft from(const QSettings& store);
    void storeIn(QSettings& store) const;

    /// Has clang read it, and proposes what is missing. It starts no driver. `measured` is the launch at `base`, or
    /// null. Throws Cancelled.
    ReadDraft read(const MeasuredLaunch* measured, const std::stop_token& stop) const;
};

/// Whether the text defines a whole kernel, rather than a formula or a function.
bool definesKernel(const std::string& text);

} // namespace ulpscope::ui
