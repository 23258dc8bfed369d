#pragma once

#include "ui/state/comparison.h"

#include <QObject>

class QMenu;

namespace ulpscope::ui {

class ChartPane;
class OutputExplorer;

/// Writes what a tab shows to files, or to the clipboard.
class Exports : public QObject {
    Q_OBJECT

public:
    Exports(Comparison& comparison, ChartPane& pane);

    /// Adds an action for each export, disabled if there is nothing for it.
    void addTo(QMenu& menu);
    /// The chart and the list are then those of a kernel. Null for those of a function.
    void setOutputs(const OutputExplorer* outputs) { m_outputs = outputs; }
    void exportChart();
    void writeReport();
    void saveRun();
    bool isBusy() const { return m_writing.isBusy(); }

Q_SIGNALS:
    void remarked(const QString& message);

private:
    std::shared_ptr<const Chart> chartOnShow() const;
    const ChartChoices& choices() const;
    QString suggestedName() const;
    void askToWriteTable(const QString& title, const QString& suffix,
                         const std::function<std::string(const std::stop_token&)>& table);

    Comparison& m_comparison;
    ChartPane& m_pane;
    const OutputExplorer* m_outputs = nullptr;
    LatestJob m_writing;
};

} // namespace ulpscope::ui
