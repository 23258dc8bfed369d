#include "ui/inputs/input_pane.h"

#include "ui/inputs/bit_fields.h"
#include "ui/widgets/look.h"
#include "ui/widgets/remembered.h"
#include "ui/widgets/terms.h"
#include "ui/widgets/text.h"
#include "ui/widgets/theme.h"

#include <QAction>
#include <QBoxLayout>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSplitter>
#include <QTableView>
#include <QTextBrowser>

namespace ulpscope::ui {

InputPane::InputPane(Explorer& explorer)
    : m_explorer(explorer),
      m_sentence(plainLabel()),
      m_jump(searchField("jump", tr("Jump to a value"))),
      m_explain(namedButton("explainRow", tr("Explain"),
                            tr("Why the selected input gives these results. A double-click does the same."))),
      m_table(new QTableView),
      m_details(new QTextBrowser)
{
    m_sentence->setObjectName("drillSentence");
    m_sentence->setWordWrap(true);
    m_sentence->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_jump->setFixedWidth(140);
    m_jump->setToolTip(tr("A decimal, a hex float or raw bits, then Enter. Separate several inputs by commas."));
    auto* agreeing = new QCheckBox(tr("Agreeing too"));
    agreeing->setObjectName("agreeing");
    agreeing->setToolTip(tr("Also lists the inputs on which the results have the same bits."));
    auto* notation = new QComboBox;
    notation->setAccessibleName(tr("Notation"));
    notation->addItems({tr("Decimal"), tr("Hex float"), tr("Bits")});
    m_details->setObjectName("bitFields");
    m_details->setAccessibleName(tr("The selected input, bit by bit"));
    m_details->setTabChangesFocus(true);
    setUpTable();
    explainTermsIn(*m_sentence);
    remember(*notation, "notation");
    whenThemeChanges(*this, [this] { showDetails(); });

    auto* splitter = new QSplitter;
    splitter->addWidget(m_table);
    splitter->addWidget(m_details);
    splitter->setSizes({1080, 1000});
    remember(*splitter, "input-panes");
    QBoxLayout* controls = sideBySide({m_sentence, agreeing, notation, m_jump, m_explain});
    controls->setStretchFactor(m_sentence, 1);
    stack(*this, controls, splitter);

    connect(agreeing, &QCheckBox::clicked, &explorer, &Explorer::setIncludesAgreeing);
    connect(&explorer, &Explorer::selectionChanged, this,
            [&explorer, agreeing] { agreeing->setChecked(explorer.includesAgreeing()); });
    connect(notation, &QComboBox::currentIndexChanged, this, [this](int index) {
        m_model.setNotation(static_cast<Notation>(index));
        fitColumns();
    });
    connect(m_explain, &QPushButton::clicked, this, &InputPane::explain);
    connect(m_table, &QTableView::doubleClicked, this, &InputPane::explain);
    connect(m_jump, &QLineEdit::returnPressed, this, &InputPane::jump);
    connect(&explorer, &Explorer::drillDownChanged, this, &InputPane::takeList);
    takeList();
}

void InputPane::focusJump()
{
    m_jump->setFocus();
    m_jump->selectAll();
}

void InputPane::setUpTable()
{
    m_table->setObjectName("inputs");
    m_table->setAccessibleName(tr("Inputs that disagree"));
    m_table->setModel(&m_model);
    m_table->setSelectionBehavior(QAbstractItemView::SelectRows);
    m_table->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    m_table->setShowGrid(false);
    m_table->setWordWrap(false);
    m_table->setAlternatingRowColors(true);
    m_table->setTabKeyNavigation(false);
    m_table->verticalHeader()->hide();
    m_table->verticalHeader()->setMinimumSectionSize(1);
    m_table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 3);
    QHeaderView* header = m_table->horizontalHeader();
    header->setHighlightSections(false);
    header->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    header->setSortIndicatorClearable(true);
    m_table->setSortingEnabled(true);

    QAction* copy = m_table->addAction(tr("&Copy"), QKeySequence::Copy, this, &InputPane::copyRows);
    copy->setObjectName("copyInputs");
    copy->setShortcutContext(Qt::WidgetShortcut);
    m_table->addAction(tr("&Explain"), Qt::Key_Return, this, &InputPane::explain)
        ->setShortcutContext(Qt::WidgetShortcut);
    // What a click on a heading does, for the keyboard.
    m_table
        ->addAction(tr("&Sort by this column"), Qt::Key_S, this,
                    [this, header] {
                        const int column = m_table->currentIndex().column();
                        const bool reverses = header->sortIndicatorSection() == column &&
                                              header->sortIndicatorOrder() == Qt::AscendingOrder;
                        m_table->sortByColumn(column, reverses ? Qt::DescendingOrder : Qt::AscendingOrder);
                        m_table->setCurrentIndex(m_model.index(0, column));
                    })
        ->setShortcutContext(Qt::WidgetShortcut);
    m_table->setContextMenuPolicy(Qt::ActionsContextMenu);

    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &InputPane::showDetails);
    connect(&m_model, &InputModel::modelReset, this, [this] { m_table->setCurrentIndex(m_model.index(0, 0)); });
}

void InputPane::takeList()
{
    const std::shared_ptr<const DrillDown>& list = m_explorer.drillDown();
    m_model.setList(list);
    m_table->sortByColumn(-1, Qt::DescendingOrder);
    fitColumns();
    m_sentence->setText(list ? qt(list->sentence) : tr("The inputs that disagree are listed here, worst first."));
    m_jump->setEnabled(list != nullptr);
    showDetails();
}

/// Measures only each column's longest text: the view's own way lays out every cell.
void InputPane::fitColumns()
{
    for (int column = 0; column < m_model.columnCount(); ++column) {
        QString longest;
        for (int row = 0; row < m_model.rowCount(); ++row) {
            const QString text = m_model.index(row, column).data().toString();
            longest = text.size() > longest.size() ? text : longest;
        }
        const int heading =
            fontMetrics().size(0, m_model.headerData(column, Qt::Horizontal, Qt::DisplayRole).toString()).width();
        m_table->setColumnHidden(column, m_model.isFixed(column));
        m_table->setColumnWidth(column, std::max(fontMetrics().horizontalAdvance(longest), heading) + 14);
    }
}

void InputPane::showDetails()
{
    // An image does no arithmetic that could be explained.
    const std::shared_ptr<const ChartData>& chartData = m_explorer.drilledStudy();
    m_explain->setEnabled(
        chartData && m_table->currentIndex().isValid() &&
        !chartData->plan()[chartData->traces[m_explorer.drillDown()->traces.front()].key().probe].formula.image);
    if (const QModelIndex current = m_table->currentIndex(); current.isValid()) {
        m_details->setHtml(
            bitFieldsHtml(*m_explorer.drillDown(), m_model.rowAt(current.row()), QGuiApplication::palette()));
    } else {
        m_details->setPlainText(
            tr("A listed input is shown here bit by bit.\n“Agreeing too” also lists those with equal results."));
    }
}

void InputPane::copyRows()
{
    std::vector<int> rows;
    std::ranges::transform(m_table->selectionModel()->selectedRows(), std::back_inserter(rows), &QModelIndex::row);
    std::ranges::sort(rows);
    QGuiApplication::clipboard()->setText(m_model.copyText(rows));
}

void InputPane::explain()
{
    if (m_explain->isEnabled()) {
        Q_EMIT explainRequested(m_model.rowAt(m_table->currentIndex().row()));
    }
}

void InputPane::jump()
{
    try {
        if (m_jump->text().trimmed().isEmpty()) {
            m_explorer.drill({});
        } else {
            m_explorer.jumpTo(m_jump->text());
        }
    } catch (const InputError& error) {
        m_sentence->setText(qt(error.what()));
    }
}

} // namespace ulpscope::ui
