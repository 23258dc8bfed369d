#pragma once

#include "ui/state/comparison.h"

#include <QObject>

class QMenu;

namespace ulpscope::ui {

class ChartPane;

/// Writes what a tab shows to files, or to the clipboard.
class Exports : public QObject {
    Q_OBJECT

public:
    Exports(Comparison& comparison, ChartPane& pane);

    /// Adds an action for each export, disabled if there is nothing for it.
    void addTo(QMenu& menu);
    void exportChart();
    void writeReport();
    void saveRun();
    bool isBusy() const { return m_writing.isBusy(); }

Q_SIGNALS:
    void remarked(const QString& message);

private:
    std::shared_ptr<const Chart> chartOnShow() const;
    QString suggestedName() const;
    void askToWriteTable(const QString& title, const QString& suffix,
                         const std::function<std::string(const std::stop_token&)>& table);

    Comparison& m_comparison;
    ChartPane& m_pane;
    LatestJob m_writing;
};

} // namespace ulpscope::ui
