#pragma once

#include "core/measuring/import/file_inputs.h"

#include <QSettings>

namespace ulpscope::ui {

/// A function and its inputs, as a person left them in the editor and the dialog. Nothing in it need parse.
struct FunctionRequest {
    /// In place of a range: every value of the input's type.
    static constexpr std::string_view everyValue = "all";

    CatalogueEntry entry; ///< Without a suite it is the user's formula, which goes by its text unless it has a name.
    std::optional<ScalarType> type;
    std::optional<Width> width;
    std::map<std::string, std::string> ranges; ///< By input: LO:HI, one value, or `everyValue`. Others get defaults.
    std::string where;                         ///< A condition on the inputs; or empty.
    std::optional<std::size_t> samples;
    std::optional<Spacing> spacing;
    Effort effort = Effort::Sample;
    Seconds searchTime = Plan().searchTime;
    std::optional<FileChoices> file;

    /// What gives this probe, apart from the file that its rows may come from.
    static FunctionRequest of(const Probe& probe, Width width, Effort effort);
    /// Reads the keys of the current group, as docs/window.md lists them.
    static FunctionRequest from(const QSettings& store);
    void storeIn(QSettings& store) const;

    /// Whether the formula is plain, or clang has read it already.
    bool isRead() const;
    /// Waits for clang unless it is. Throws InputError or Cancelled.
    FunctionRequest read(const std::stop_token& stop) const;

    /// These throw InputError. The first two never wait, and so throw unless it is read.
    Formula formula() const;
    /// `ranges`, with the default for each input that has none.
    std::map<std::string, std::string> allRanges() const;
    /// One probe at one width. Its only devices are the file's columns of results. Also throws Cancelled.
    Plan plan(const std::stop_token& stop = {}) const;
};

} // namespace ulpscope::ui
