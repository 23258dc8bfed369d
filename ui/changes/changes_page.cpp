#include "ui/changes/changes_page.h"

#include "core/basics/base/text.h"
#include "core/results/inspection/selections.h"
#include "core/results/report/diff_output.h"
#include "ui/state/places.h"
#include "ui/widgets/ask_for_path.h"
#include "ui/widgets/document.h"
#include "ui/widgets/look.h"
#include "ui/widgets/remembered.h"
#include "ui/widgets/task_bar.h"
#include "ui/widgets/terms.h"
#include "ui/widgets/text.h"

#include "core/results/store/open_run.h"
#include <QAbstractTextDocumentLayout>
#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QDir>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QSplitter>
#include <QTableView>

namespace ulpscope::ui {
namespace {

/// A chooser's first entry. Its last one asks for a file, and those between hold their paths.
constexpr int presentRun = 0;

void choosePath(QComboBox& chooser, const QString& path)
{
    const QFileInfo file(path);
    if (chooser.findData(file.absoluteFilePath()) < 0) {
        chooser.insertItem(presentRun + 1, file.fileName() + "  (in " + file.absoluteDir().dirName() + ")",
                           file.absoluteFilePath());
        chooser.setItemData(presentRun + 1, plainToolTip(file.absoluteFilePath().toStdString()), Qt::ToolTipRole);
    }
    chooser.setCurrentIndex(chooser.findData(file.absoluteFilePath()));
}

/// An empty path stands for `present`.
std::vector<RunPart> partsOf(const QStringList& paths, const RunPart& present)
{
    std::vector<std::string> files;
    for (const QString& path : paths) {
        if (!path.isEmpty()) {
            files.push_back(path.toStdString());
        }
    }
    std::vector<RunPart> parts = openParts(files);
    for (qsizetype place = 0; place < paths.size(); ++place) {
        if (paths[place].isEmpty()) {
            parts.insert(parts.begin() + place, present);
        }
    }
    return parts;
}

} // namespace

ChangesPage::ChangesPage(Session& session, Explorer& explorer)
    : m_session(session),
      m_explorer(explorer),
      m_old(narrowChooser("oldRun", tr("The old run"), 16)),
      m_new(narrowChooser("newRun", tr("The new run"), 16)),
      m_compare(namedButton("compareRuns", tr("Compare"), tr("It needs no device."))),
      m_oldDevice(narrowChooser("oldDevice", tr("A device of the old run"), 22)),
      m_newDevice(narrowChooser("newDevice", tr("A device of the new run"), 22)),
      m_pairing(pairingRow()),
      m_task(new TaskBar("changes")),
      m_summary(new DocumentView("changesSummary")),
      m_table(new QTableView),
      m_details(new DocumentView("changeDetails")),
      m_chart(namedButton("chartChange", tr("Chart old against new"), tr("Enter, or a double-click"))),
      m_panes(changePanes())
{
    QPushButton* swap = namedButton("swapRuns", tr("Swap"));
    m_compare->setFont(bold(font()));
    m_summary->setAccessibleName(tr("What changed in all"));
    QBoxLayout* runs =
        sideBySide({labelFor(*m_old, tr("&Old")), m_old, labelFor(*m_new, tr("&New")), m_new, swap, m_compare});
    auto* layout = new QVBoxLayout(this);
    layout->setSpacing(4);
    layout->setContentsMargins({});
    layout->addLayout(runs);
    QBoxLayout* state = sideBySide({m_pairing, m_task});
    state->setStretchFactor(m_task, 1);
    layout->addLayout(state);
    layout->addWidget(m_summary);
    layout->addWidget(m_panes, 1);
    setFocusProxy(m_old);

    for (QComboBox* chooser : {m_old, m_new}) {
        runs->setStretchFactor(chooser, 1);
        chooser->setPlaceholderText(tr("Choose a run"));
        chooser->addItems({{}, tr("Another file…")});
        connect(chooser, &QComboBox::activated, this, [this, chooser] { takeChoice(*chooser); });
    }
    m_new->setCurrentIndex(presentRun);
    connect(m_compare, &QPushButton::clicked, this, [this] { compare(); });
    connect(swap, &QPushButton::clicked, this, [this] {
        const std::array choices{m_new->currentData().toString(), m_old->currentData().toString()};
        const std::array places{m_new->currentIndex(), m_old->currentIndex()};
        for (std::size_t side = 0; QComboBox* chooser : {m_old, m_new}) {
            chooser->setCurrentIndex(std::min(places[side], presentRun));
            if (const QString& path = choices[side++]; !path.isEmpty()) {
                choosePath(*chooser, path);
            }
        }
        compare();
    });
    connect(&session, &Session::recentRunsChanged, this, &ChangesPage::listRuns);
    // The summary takes the room that it needs, and the list the rest.
    connect(m_summary->document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
            [this](const QSizeF& size) {
                constexpr int tallest = 170;
                m_summary->setMaximumHeight(m_changes.rowCount() == 0 ? QWIDGETSIZE_MAX
                                                                      : std::min(qCeil(size.height()) + 4, tallest));
            });
    explainTermsIn(*m_summary);
    explainTermsIn(*m_details);
    showSummary();
}

QWidget* ChangesPage::pairingRow()
{
    auto* row = new QWidget;
    QPushButton* pair = namedButton("pairDevices", tr("Compare these too"),
                                    tr("For a device whose name changed, or one that replaced another."));
    row->setLayout(
        sideBySide({plainLabel(tr("Set the old")), m_oldDevice, plainLabel(tr("against the new")), m_newDevice, pair}));
    row->hide();
    connect(pair, &QPushButton::clicked, this, [this] {
        const auto idOf = [](const QComboBox* box) { return DeviceId(box->currentData().toString().toStdString()); };
        compare({{idOf(m_oldDevice), idOf(m_newDevice)}});
    });
    return row;
}

QWidget* ChangesPage::changePanes()
{
    m_table->setObjectName("changes");
    m_table->setAccessibleName(tr("The cells that changed"));
    m_table->setModel(&m_changes);
    m_table->setSelectionBehavior(QAbstractItemView::SelectRows);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->setShowGrid(false);
    m_table->setWordWrap(false);
    m_table->setAlternatingRowColors(true);
    m_table->setTabKeyNavigation(false);
    m_table->verticalHeader()->hide();
    m_table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    m_table->horizontalHeader()->setStretchLastSection(true);
    m_table->horizontalHeader()->setHighlightSections(false);
    m_table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    m_details->setAccessibleName(tr("The results that changed"));

    auto* details = new QWidget;
    stack(*details, sideBySide({headingLabel(tr("The selected cell")), nullptr, m_chart}), m_details);
    auto* panes = new QSplitter(Qt::Vertical);
    panes->addWidget(m_table);
    panes->addWidget(details);
    panes->setSizes({1000, 1300});
    remember(*panes, "change-panes");
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &ChangesPage::showChange);
    connect(m_table, &QTableView::doubleClicked, m_chart, &QPushButton::click);
    m_table->addAction(m_chart->text(), Qt::Key_Return, m_chart, &QPushButton::click)
        ->setShortcutContext(Qt::WidgetShortcut);
    connect(m_chart, &QPushButton::clicked, this, [this] { chart({}); });
    return panes;
}

void ChangesPage::prepare(const QString& oldPath, const QString& newPath)
{
    choosePath(*m_old, oldPath);
    choosePath(*m_new, newPath);
    m_isDue = !isVisible();
    if (!m_isDue) {
        compare();
    }
}

void ChangesPage::showEvent(QShowEvent* event)
{
    listRuns();
    if (std::exchange(m_isDue, false)) {
        compare();
    }
    QWidget::showEvent(event);
}

void ChangesPage::listRuns()
{
    const std::string present = m_session.presentRun().name;
    for (QComboBox* chooser : {m_old, m_new}) {
        const int place = chooser->currentIndex();
        const QString chosen = chooser->currentData().toString();
        chooser->clear();
        chooser->addItem(present.empty() ? tr("The run on show") : tr("The run on show: %1").arg(qt(present)));
        QStringList recent = recentRuns();
        std::ranges::reverse(recent); // Each goes to the top.
        for (const QString& path : recent) {
            choosePath(*chooser, path);
        }
        for (const RecordedRun& run : recordedRuns()) {
            chooser->addItem(run.title + "  (" + localTime(run.changed) + ")", run.path);
        }
        chooser->addItem(tr("Another file…"));
        chooser->setCurrentIndex(place == presentRun ? presentRun : -1);
        if (!chosen.isEmpty()) {
            choosePath(*chooser, chosen);
        }
    }
}

void ChangesPage::takeChoice(QComboBox& chooser)
{
    const auto compareIfChosen = [this] {
        if (m_old->currentIndex() >= 0 && m_new->currentIndex() >= 0) {
            compare();
        }
    };
    if (chooser.currentIndex() < chooser.count() - 1) {
        compareIfChosen();
        return;
    }
    chooser.setCurrentIndex(-1);
    askForPath(*this, chooser.accessibleName(), {runFileFilter(), tr("All files (*)")}, std::nullopt,
               [&chooser, compareIfChosen](const QString& path) {
                   choosePath(chooser, path);
                   compareIfChosen();
               });
}

void ChangesPage::compare(const DevicePairs& pairs)
{
    if (m_old->currentIndex() < 0 || m_new->currentIndex() < 0) {
        m_task->complain(m_old->currentIndex() < 0 ? tr("Choose the old run.") : tr("Choose the new run."));
        return;
    }
    m_changes.setDiff(nullptr);
    showSummary();
    m_task->start(
        tr("Comparing…"),
        [pairs, present = m_session.presentRun(),
         paths = QStringList{m_old->currentData().toString(), m_new->currentData().toString()}](
            const LatestJob::Context& job) {
            const std::vector<RunPart> parts = partsOf(paths, present);
            return std::pair(parts, std::make_shared<const RunDiff>(diffOf(parts[0], parts[1], pairs, job.stop)));
        },
        [this, isPaired = !pairs.empty()](const auto& found) {
            if (!isPaired) {
                offerPairs(found.first);
            }
            m_newRun = found.first.back();
            m_changes.setDiff(found.second);
            showSummary();
            m_table->resizeColumnsToContents();
            m_table->setColumnWidth(ChangeModel::CellColumn,
                                    std::min(m_table->columnWidth(ChangeModel::CellColumn), width() * 2 / 5));
            m_table->setColumnWidth(ChangeModel::SentenceColumn, 1); // It stretches from there.
            m_table->setCurrentIndex(m_changes.index(0, 0));
        });
}

void ChangesPage::offerPairs(const std::vector<RunPart>& parts)
{
    for (std::size_t side = 0; QComboBox* chooser : {m_oldDevice, m_newDevice}) {
        chooser->clear();
        for (const Device& device : parts[side].run->plan.devices) {
            if (std::ranges::count(parts[1 - side].run->plan.devices, device.id, &Device::id) == 0) {
                chooser->addItem(qt(device.label), qt(device.id.value));
            }
        }
        ++side;
    }
    // The likeliest pair is one driver on two machines.
    for (int old = m_oldDevice->count() - 1; old >= 0; --old) {
        if (const int namesake = m_newDevice->findText(m_oldDevice->itemText(old)); namesake >= 0) {
            m_oldDevice->setCurrentIndex(old);
            m_newDevice->setCurrentIndex(namesake);
        }
    }
    m_pairing->setVisible(m_oldDevice->count() > 0 && m_newDevice->count() > 0);
}

void ChangesPage::showSummary()
{
    using enum Document::Tone;
    Document page;
    if (const std::shared_ptr<const RunDiff>& diff = m_changes.diff()) {
        page.banner(diff->count(Change::Worse) > 0 ? Bad : diff->changes.empty() ? Good : Neutral, {{diff->sentence}});
        if (!diff->remarks.empty()) {
            page.paragraph({{join(diff->remarks, " ")}});
        }
    } else {
        page.banner(Neutral, {{"What did a driver update change?"}});
        page.paragraph({{"Save a run, update the driver, and measure the same probes again. Then choose the saved run "
                         "as the old one. Every cell whose results changed is listed, the worse ones first, down to a "
                         "single result."}});
        page.note("To set one machine's devices beside another's, open their runs together from the File menu.");
    }
    m_panes->setVisible(m_changes.rowCount() > 0);
    m_summary->display(std::move(page));
    Q_EMIT diffChanged();
    showChange();
}

void ChangesPage::showChange()
{
    const QModelIndex current = m_table->currentIndex();
    if (!current.isValid()) {
        m_details->display({});
        return;
    }
    const RunDiff& diff = *m_changes.diff();
    const CellChange& change = diff.changes[current.row()];
    m_chart->setText(change.before && change.after ? tr("Chart old against new") : tr("Chart it"));
    Document page;
    page.paragraph({{changeTitle(diff, change) + ":", Document::Face::Bold}, {change.sentence}});
    if (TextRows table = changedResultTable(diff, change); !table.empty()) {
        std::vector<Document::TableRow> rows;
        for (const ChangedResult& result : change.results.listed) {
            Document::Fields fields;
            for (const std::string& text : table[rows.size() + 1]) {
                fields.push_back({text});
            }
            fields.push_back({"Chart", Document::Face::Text, [this, inputs = result.inputs] { chart(inputs); }});
            rows.push_back({std::move(fields)});
        }
        table.front().emplace_back();
        page.table(table.front(), rows);
        if (change.results.count > rows.size()) {
            page.note("These are the greatest changes. The chart shows them all.");
        }
    }
    m_details->display(std::move(page));
}

void ChangesPage::chart(const Row& inputs)
{
    const std::shared_ptr<const RunDiff> diff = m_changes.diff();
    const CellChange& change = diff->changes[m_table->currentIndex().row()];
    using enum Finding::Severity;
    Finding topic{change.change == Change::Worse    ? Fault
                  : change.change == Change::Better ? Fine
                                                    : Warning,
                  changeTitle(*diff, change) + ": " + change.sentence};
    for (const std::optional<CellKey>& key : {change.before, change.after}) {
        if (key) {
            topic.cells.push_back(*key);
        }
    }
    m_explorer.visit(diff->both, tr("%1 against %2").arg(qt(diff->oldName), qt(diff->newName)), topic);
    if (m_session.run() != diff->both) {
        return; // A run is being measured.
    }
    m_explorer.select(selectionOf(diff->both->plan, topic.cells));
    m_explorer.setIncludesAgreeing(false);
    m_explorer.drill({.around = inputs});
}

} // namespace ulpscope::ui
