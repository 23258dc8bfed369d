#include "ui/matrix/matrix_pane.h"

#include "ui/matrix/matrix_view.h"
#include "ui/widgets/look.h"
#include "ui/widgets/remembered.h"
#include "ui/widgets/text.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QScrollBar>

namespace ulpscope::ui {

MatrixPane::MatrixPane(Session& session, Explorer& explorer)
    : m_session(session),
      m_explorer(explorer),
      m_filter(m_matrix),
      m_view(new MatrixView(m_filter)),
      m_search(searchField("matrixSearch", tr("Find a probe"))),
      m_group(new QComboBox),
      m_onlyProblems(new QCheckBox(tr("Only problems"))),
      m_showsTime(new QCheckBox(tr("Kernel time")))
{
    auto* worstFirst = new QCheckBox(tr("Worst first"));
    worstFirst->setObjectName("worstFirst");
    m_onlyProblems->setObjectName("onlyProblems");
    m_showsTime->setToolTip(tr("Shows nanoseconds a value under each error: what an option gains, beside its cost."));
    m_search->setFixedWidth(130);
    m_group->setAccessibleName(tr("Group of probes"));
    m_group->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_group->setMinimumContentsLength(9);
    QLabel* legend = noteLabel(MatrixModel::legend());
    legend->setWordWrap(false);
    legend->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    legend->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    legend->setToolTip(MatrixModel::legendExplained());
    m_onlyProblems->setToolTip(tr("Hides the probes that have no degraded, broken, violating or failed cell."));
    remember(*worstFirst, "worst-first");
    remember(*m_onlyProblems, "only-problems");
    remember(*m_showsTime, "kernel-time");

    QBoxLayout* controls = sideBySide({m_search, m_group, m_onlyProblems, worstFirst, m_showsTime, legend});
    controls->setStretchFactor(legend, 1);
    stack(*this, controls, m_view);

    connect(m_search, &QLineEdit::textChanged, this, &MatrixPane::applyFilter);
    connect(m_search, &QLineEdit::returnPressed, m_view, qOverload<>(&QWidget::setFocus));
    connect(m_group, &QComboBox::activated, this, &MatrixPane::applyFilter);
    connect(m_onlyProblems, &QCheckBox::toggled, this, &MatrixPane::applyFilter);
    connect(worstFirst, &QCheckBox::toggled, this, [this](bool isOn) {
        m_filter.setWorstFirst(isOn);
        m_view->scrollToTop();
    });
    connect(m_showsTime, &QCheckBox::toggled, this, [this](bool isOn) {
        m_matrix.setShowsTime(isOn);
        fitView();
    });
    connect(m_view->selectionModel(), &QItemSelectionModel::selectionChanged, this, &MatrixPane::reportSelection);
    connect(m_view, &MatrixView::probeClicked, this, [this](int row) {
        const CellKey key = m_matrix.keyAt(m_filter.mapToSource(m_filter.index(row, 0)).row(), 0);
        m_explorer.select(probeSelection(m_session.run()->plan, key.probe, key.width));
    });
    connect(m_view, &MatrixView::deviceClicked, this,
            [this](int device) { Q_EMIT deviceClicked(m_session.run()->plan.devices[device]); });
    connect(&session, &Session::runReplaced, this, &MatrixPane::takeRun);
    connect(&session, &Session::runGrew, this, [this] {
        const QScopedValueRollback updating(m_isUpdating, true);
        const int rows = m_filter.rowCount();
        m_matrix.updateRun(m_session.run());
        if (m_filter.rowCount() != rows) {
            fitView();
        }
    });
    connect(&explorer, &Explorer::selectionChanged, this, &MatrixPane::showSelection);
    connect(&explorer, &Explorer::choicesChanged, this, [this] {
        m_matrix.setMetric(m_explorer.choices().metric);
        fitView();
    });
    takeRun();
}

int MatrixPane::fullHeight() const
{
    const bool scrolls = m_view->horizontalHeader()->length() > width() - m_view->verticalHeader()->width();
    return (scrolls ? m_view->horizontalScrollBar()->sizeHint().height() : 0) + 2 + m_group->sizeHint().height() +
           layout()->spacing() + 2 * m_view->frameWidth() + m_view->horizontalHeader()->sizeHint().height() +
           std::max(m_matrix.rowCount(), 2) * m_view->verticalHeader()->defaultSectionSize();
}

void MatrixPane::focusSearch()
{
    m_search->setFocus();
    m_search->selectAll();
}

void MatrixPane::takeRun()
{
    const QScopedValueRollback updating(m_isUpdating, true);
    m_matrix.setRun(m_session.run());
    QStringList groups{tr("All groups")};
    for (const Probe& probe : m_session.run()->plan.probes) {
        groups << qt(probe.group);
    }
    groups.removeAll(QString());
    groups.removeDuplicates();
    m_group->clear();
    m_group->addItems(groups);
    m_group->view()->setMinimumWidth(m_group->view()->sizeHintForColumn(0) + 30);
    m_group->setVisible(groups.size() > 2);
    m_search->clear();
    applyFilter();
}

void MatrixPane::applyFilter()
{
    const QScopedValueRollback updating(m_isUpdating, true);
    m_filter.setCriteria({m_search->text().split(' ', Qt::SkipEmptyParts),
                          m_group->currentIndex() > 0 ? m_group->currentText() : QString(),
                          m_onlyProblems->isChecked()});
    m_view->setPlaceholder(m_matrix.rowCount() == 0       ? tr("Results appear here: a row for each probe.")
                           : !m_onlyProblems->isChecked() ? tr("No probe matches.")
                           : m_search->text().isEmpty()
                               ? tr("No probe here has a problem. Untick “Only problems” to see them all.")
                               : tr("No probe that matches has a problem."));
    fitView();
    showSelection();
}

void MatrixPane::fitView()
{
    m_view->fit(m_showsTime->isChecked() ? 2 : 1);
}

void MatrixPane::reportSelection()
{
    // More curves than this cannot be told apart, unless they are one probe's and so get a panel for each device.
    constexpr std::size_t mostCells = 12;
    if (m_isUpdating) {
        return;
    }
    std::vector<CellKey> cells;
    for (const QModelIndex& shown : m_view->selectionModel()->selectedIndexes()) {
        const QModelIndex index = m_filter.mapToSource(shown);
        CellKey key = m_matrix.keyAt(index.row(), index.column());
        if (cells.size() >= mostCells && (key.probe != cells.front().probe || key.width != cells.front().width)) {
            Q_EMIT m_session.remarked(tr("Only the first %1 of the selected cells are charted.").arg(cells.size()));
            break;
        }
        cells.push_back(std::move(key));
    }
    const QScopedValueRollback reporting(m_isReporting, true);
    m_explorer.select(selectionOf(m_session.run()->plan, std::move(cells)));
}

void MatrixPane::showSelection()
{
    if (m_isReporting) {
        return;
    }
    const QScopedValueRollback updating(m_isUpdating, true);
    QItemSelection selection;
    for (const CellKey& key : m_explorer.selection().cells) {
        if (const QModelIndex index = m_filter.mapFromSource(m_matrix.indexOf(key)); index.isValid()) {
            selection.select(index, index);
        }
    }
    m_view->selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
    if (!selection.isEmpty()) {
        m_view->selectionModel()->setCurrentIndex(selection.front().topLeft(), QItemSelectionModel::NoUpdate);
        m_view->scrollTo(selection.front().topLeft());
    }
}

} // namespace ulpscope::ui
