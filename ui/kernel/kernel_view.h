#pragma once

#include "ui/kernel/kernel_runner.h"
#include "ui/kernel/output_explorer.h"

#include <QSplitter>

namespace ulpscope::ui {

class LaunchList;
class ResultPane;
class SourcePane;

/// A tab's page for whole kernels: the launches, the source with its arguments, and the results.
class KernelView : public QSplitter {
    Q_OBJECT

public:
    /// The work must be ready.
    explicit KernelView(Comparison& comparison);
    ~KernelView() override;

    KernelSession& session() { return m_session; }
    KernelRunner& runner() { return m_runner; }
    OutputExplorer& explorer() { return m_explorer; }
    LaunchList& launches() const { return *m_launches; }
    ResultPane& results() const { return *m_results; }
    bool isBusy() const;
    void focusFind();

private:
    void updateSummary();

    KernelSession m_session;
    KernelRunner m_runner;
    OutputExplorer m_explorer;
    LaunchList* m_launches;
    SourcePane* m_source;
    ResultPane* m_results;
};

} // namespace ulpscope::ui
