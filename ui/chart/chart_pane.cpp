#include "ui/chart/chart_pane.h"

#include "core/results/inspection/exact_count.h"
#include "core/results/summary/glossary.h"
#include "ui/chart/chart_view.h"
#include "ui/widgets/look.h"
#include "ui/widgets/terms.h"
#include "ui/widgets/text.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QMenu>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QShortcut>
#include <QStackedWidget>
#include <QStandardItemModel>
#include <QToolButton>

namespace ulpscope::ui {

ChartPane::ChartPane(Session& session, Explorer& explorer)
    : m_session(session),
      m_explorer(explorer),
      m_metric(new QComboBox),
      m_form(new QComboBox),
      m_input(new QComboBox),
      m_compare(new QPushButton),
      m_countExactly(new QToolButton),
      m_everyFloat(new QToolButton),
      m_search(new QToolButton),
      m_resetZoom(new QToolButton),
      m_enlarge(new QAction(tr("En&large the chart"), this)),
      m_hint(noteLabel()),
      m_pages(new QStackedWidget),
      m_view(new ChartView(explorer)),
      m_message(new QPlainTextEdit)
{
    addChoosers();
    addButtons();
    m_hint->setWordWrap(false);
    m_hint->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_message->setObjectName("chartMessage");
    m_message->setAccessibleName(tr("Why there is no chart"));
    m_message->setReadOnly(true);
    m_message->setTabChangesFocus(true);
    m_message->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    m_message->setFrameShape(QFrame::NoFrame);
    m_message->document()->setDocumentMargin(14);
    m_pages->setFrameShape(QFrame::StyledPanel);
    m_pages->addWidget(m_view);
    m_pages->addWidget(m_message);

    m_enlarge->setCheckable(true);
    m_enlarge->setShortcut(Qt::Key_F11);
    m_enlarge->setIconText(tr("Enlarge"));
    m_enlarge->setToolTip(tr("Gives the chart the room of the matrix and the inputs (F11)."));
    auto* enlarge = new QToolButton;
    enlarge->setObjectName("enlarge");
    enlarge->setDefaultAction(m_enlarge);

    QBoxLayout* controls = sideBySide(
        {m_compare, m_metric, m_form, m_input, m_resetZoom, enlarge, m_hint, m_countExactly, m_everyFloat, m_search});
    controls->setStretchFactor(m_hint, 1);
    stack(*this, controls, m_pages);

    connect(&explorer, &Explorer::chartChanged, this, &ChartPane::showChart);
    connect(&explorer, &Explorer::busyChanged, this, &ChartPane::updateButtons);
    for (const auto signal : {&Session::inventoryChanged, &Session::measuringChanged, &Session::runGrew}) {
        connect(&session, signal, this, &ChartPane::updateButtons);
    }
    connect(m_view, &ChartView::focusChanged, this, &ChartPane::updateButtons);
    showChart();
    updateButtons();
}

void ChartPane::addChoosers()
{
    m_metric->setObjectName("metric");
    m_metric->setAccessibleName(tr("Measure of error"));
    for (const auto& [name, meaning] : {
             std::pair{tr("Best measure"), tr("ULP for a single built-in, and scaled error for a formula.")},
             {tr("Scaled error"), qt(termNamed("scaled error").meaning)},
             {tr("Error in ULP"), qt(termNamed("ULP").meaning)},
             {tr("Relative error"), qt(termNamed("relative error").meaning)},
             {tr("Absolute error"), qt(termNamed("absolute error").meaning)},
         }) {
        m_metric->addItem(name);
        m_metric->setItemData(m_metric->count() - 1, plainToolTip(meaning.toStdString()), Qt::ToolTipRole);
    }
    m_metric->setToolTip(meaningOf("ULP") + meaningOf("scaled error"));
    m_form->setObjectName("form");
    m_form->setAccessibleName(tr("Kind of chart"));
    m_form->addItems({tr("Curve"), tr("Heat map"), tr("Histogram"), tr("Results")});
    m_input->setObjectName("along");
    m_input->setAccessibleName(tr("Input along the chart"));
    m_input->setSizeAdjustPolicy(QComboBox::AdjustToContents);

    const auto onPick = [this](QComboBox* box, auto change) {
        connect(box, &QComboBox::activated, this, [this, change](int index) {
            ChartChoices choices = m_explorer.choices();
            change(choices, index);
            m_explorer.setChoices(choices);
        });
    };
    onPick(m_metric, [](ChartChoices& choices, int index) {
        choices.metric = index == 0 ? std::nullopt : std::optional(static_cast<Metric>(index - 1));
    });
    onPick(m_form, [](ChartChoices& choices, int index) { choices.form = static_cast<Form>(index); });
    onPick(m_input, [this](ChartChoices& choices, int index) {
        const QVariant input = m_input->itemData(index);
        choices.isAgainstResult = !input.isValid();
        choices.input = input.toUInt();
    });
}

void ChartPane::addButtons()
{
    m_compare->setObjectName("compare");
    m_compare->setFont(bold(font()));
    connect(m_compare, &QPushButton::clicked, this, [this] { m_explorer.select(*m_explorer.counterpart()); });

    m_resetZoom->setObjectName("resetZoom");
    m_resetZoom->setText(tr("Reset zoom"));
    connect(m_resetZoom, &QToolButton::clicked, &m_explorer, &Explorer::resetZoom);

    m_countExactly->setObjectName("countExactly");
    m_countExactly->setText(tr("Count exactly"));
    connect(m_countExactly, &QToolButton::clicked, &m_explorer, &Explorer::countExactly);

    m_everyFloat->setObjectName("everyFloat");
    m_everyFloat->setText(tr("Every float"));
    m_everyFloat->setPopupMode(QToolButton::MenuButtonPopup);
    const auto sweepView = [this] { Q_EMIT closerLookRequested(Effort::Exhaustive, false); };
    connect(m_everyFloat, &QToolButton::clicked, this, sweepView);
    m_everyFloat->setMenu(new QMenu(this));
    new QShortcut(Qt::Key_Down, m_everyFloat, m_everyFloat, &QToolButton::showMenu, Qt::WidgetShortcut);
    m_everyFloat->menu()->addAction(tr("In the range on show"), this, sweepView);
    m_everyFloat->menu()->addAction(tr("Of the whole type"), this,
                                    [this] { Q_EMIT closerLookRequested(Effort::Exhaustive, true); });

    m_search->setObjectName("search");
    m_search->setText(tr("Search for worse"));
    connect(m_search, &QToolButton::clicked, this, [this] { Q_EMIT closerLookRequested(Effort::Search, false); });
}

void ChartPane::showChart()
{
    const std::shared_ptr<const Chart>& chart = m_explorer.chart();
    m_pages->setCurrentWidget(chart ? static_cast<QWidget*>(m_view) : m_message);
    m_form->setEnabled(chart != nullptr);
    const std::size_t inputs = chart ? inputsInCommon(*chart->chartData) : 0;
    m_input->setVisible(inputs > 1 && (chart->form == Form::Curve || chart->form == Form::Results));
    m_metric->setEnabled(!chart || chart->form != Form::Results);
    if (!chart) {
        if (m_message->toPlainText() != m_explorer.message()) {
            m_message->setPlainText(m_explorer.message());
        }
        return;
    }
    qobject_cast<QStandardItemModel*>(m_form->model())->item(static_cast<int>(Form::HeatMap))->setEnabled(inputs > 1);
    m_form->setCurrentIndex(static_cast<int>(chart->form));
    m_input->clear();
    const Formula& formula = chart->chartData->plan()[chart->chartData->traces.front().key().probe].formula;
    for (const std::size_t input : chartableInputs(*chart->chartData)) {
        m_input->addItem(tr("along %1").arg(qt(formula.inputs[input].name)), static_cast<uint>(input));
    }
    if (chart->form == Form::Curve) {
        m_input->addItem(tr("along the result"));
    }
    m_input->setCurrentIndex(chart->isAgainstResult ? m_input->count() - 1
                                                    : m_input->findData(static_cast<uint>(chart->input)));
}

void ChartPane::updateButtons()
{
    const std::vector<Device>& devices = m_session.run()->plan.devices;
    const bool hasGpu = std::ranges::count(devices, DeviceKind::Gpu, &Device::kind) > 0;
    const bool hasOneDriver = std::ranges::count(devices, Api::OpenCl, &Device::api) == 1;
    const std::optional<Selection> pair = m_explorer.counterpart();
    const auto pairHas = [&](Api api) {
        return pair && std::ranges::any_of(pair->cells, [&](const CellKey& key) {
                   return m_session.run()->plan[key.device].api == api;
               });
    };
    m_compare->setText(pairHas(Api::Recorded)                       ? tr("Against the file")
                       : pairHas(Api::Cuda) && pairHas(Api::OpenCl) ? tr("CUDA against OpenCL")
                       : hasGpu                                     ? tr("CPU against GPU")
                       : hasOneDriver                               ? tr("Against the control")
                                                                    : tr("Compare devices"));
    m_compare->setEnabled(pair.has_value());
    m_compare->setToolTip(m_compare->isEnabled() ? tr("Sets the charted cell beside the same one on another device.\n"
                                                      "To compare any two cells, click one and Ctrl-click the other.")
                                                 : tr("This needs a probe that two devices have measured."));

    for (const auto& [button, effort, purpose] : {
             std::tuple{m_everyFloat, Effort::Exhaustive, tr("Tries every value in the range on show.")},
             {m_countExactly, Effort::Sample, tr("Runs the parts in which the two sweeps differ again, and counts.")},
             {m_search, Effort::Search, tr("Narrows in on the inputs with the largest errors.")},
         }) {
        const QString obstacle = m_explorer.whyNoCloserLook(effort);
        button->setEnabled(obstacle.isEmpty());
        button->setToolTip(plainToolTip((obstacle.isEmpty() ? purpose : obstacle).toStdString()));
    }
    m_resetZoom->setEnabled(m_explorer.isZoomed());
    const std::shared_ptr<const Chart>& chart = m_explorer.chart();
    m_countExactly->setVisible(chart && canCountExactly(*chart->chartData));
    m_hint->setText(m_explorer.isBusy()                        ? tr("Working…")
                    : !chart || chart->form == Form::Histogram ? QString()
                    : m_view->isKeyed()     ? tr("Arrows move, + and − zoom, Enter lists the inputs.")
                    : m_explorer.isZoomed() ? tr("Right-click to zoom out.")
                                            : tr("Drag to zoom. Click to list the inputs."));
}

} // namespace ulpscope::ui
