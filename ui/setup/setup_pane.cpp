#include "ui/setup/setup_pane.h"

#include "core/basics/base/text.h"
#include "ui/setup/device_picker.h"
#include "ui/setup/option_picker.h"
#include "ui/setup/probe_picker.h"
#include "ui/widgets/look.h"
#include "ui/widgets/remembered.h"
#include "ui/widgets/terms.h"
#include "ui/widgets/text.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QTabBar>
#include <QTabWidget>

namespace ulpscope::ui {

QString sizeInWords(const Plan& plan)
{
    std::size_t columns = 0;
    for (const Device& device : plan.devices) {
        columns += plan.optionSetsFor(device).size();
    }
    const std::size_t rows = plan.probes.size() * plan.widths.size();
    return SetupPane::tr("%1, %2 and %3: %4.")
        .arg(qt(counted(rows, "probe")), qt(counted(plan.optionSets.size(), "option set")),
             qt(counted(plan.devices.size(), "device")), qt(counted(rows * columns, "cell")));
}

SetupPane::SetupPane()
    : m_devices(new DevicePicker),
      m_probes(new ProbePicker),
      m_options(new OptionPicker),
      m_range(new QLineEdit),
      m_count(new QSpinBox),
      m_spacing(new QComboBox),
      m_effort(new QComboBox),
      m_searchSeconds(new QSpinBox),
      m_summary(noteLabel()),
      m_measure(new QPushButton(tr("&Measure the probes")))
{
    auto* tabs = new QTabWidget;
    tabs->tabBar()->setAccessibleName(tr("Settings of the next run"));
    tabs->addTab(m_probes, tr("Probes"));
    tabs->addTab(m_options, tr("Options"));
    tabs->addTab(inputForm(), tr("Inputs"));
    for (int tab = 0; tab < tabs->count(); ++tab) {
        tabs->widget(tab)->layout()->setContentsMargins(4, 6, 4, 4);
    }
    tabs->setTabToolTip(0, meaningOf("probe"));
    tabs->setTabToolTip(1, meaningOf("option set"));
    explainTermsIn(*m_summary);
    m_measure->setToolTip(tr("Measures what is ticked above (F5)."));
    m_summary->setObjectName("planSummary");
    m_measure->setObjectName("measure");
    m_measure->setFont(bold(font()));
    m_measure->setMinimumHeight(30);
    m_measure->setEnabled(false);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_devices);
    layout->addWidget(tabs, 1);
    layout->addWidget(m_summary);
    layout->addWidget(m_measure);

    // Ticking a group changes many rows at once.
    m_reviewTimer.setSingleShot(true);
    connect(&m_reviewTimer, &QTimer::timeout, this, &SetupPane::review);
    connect(&m_reviewTimer, &QTimer::timeout, this, &SetupPane::changed);
    const auto reviewSoon = [this] { m_reviewTimer.start(0); };
    connect(m_devices, &DevicePicker::changed, this, reviewSoon);
    connect(m_probes, &ProbePicker::changed, this, reviewSoon);
    connect(m_options, &OptionPicker::changed, this, reviewSoon);
    connect(m_range, &QLineEdit::textChanged, this, reviewSoon);
    connect(m_effort, &QComboBox::currentIndexChanged, this, reviewSoon);
    connect(m_count, &QSpinBox::valueChanged, this, reviewSoon);
    connect(m_measure, &QPushButton::clicked, this, &SetupPane::measure);
}

void SetupPane::measure()
{
    if (const std::optional<Plan> reviewed = review()) {
        Q_EMIT measureRequested(*reviewed);
    } else {
        Q_EMIT refused(m_summary->text());
    }
}

QWidget* SetupPane::inputForm()
{
    m_range->setObjectName("range");
    m_range->setPlaceholderText(tr("Each probe's own"));
    m_count->setObjectName("count");
    m_count->setRange(0, static_cast<int>(maxSampleCount));
    m_count->setSingleStep(10'000);
    m_count->setGroupSeparatorShown(true);
    m_count->setSpecialValueText(tr("Each probe's own"));
    m_spacing->addItem(tr("To suit the range"));
    for (const auto& [text, spacing] : {std::pair{tr("Even"), Spacing::Even},
                                        {tr("By bit pattern"), Spacing::Patterns},
                                        {tr("With the hard cases"), Spacing::Mixed},
                                        {tr("Random"), Spacing::Random}}) {
        m_spacing->addItem(text, static_cast<int>(spacing));
    }
    m_effort->setObjectName("effort");
    m_effort->addItems({tr("A sample"), tr("Every float"), tr("Search for the worst")});
    m_searchSeconds->setObjectName("searchSeconds");
    m_searchSeconds->setRange(1, 3600);
    m_searchSeconds->setValue(static_cast<int>(Plan().searchTime.count()));
    m_searchSeconds->setSuffix(tr(" s a cell"));

    auto* page = new QWidget;
    auto* form = new QFormLayout(page);
    form->addRow(tr("Range"), m_range);
    form->addRow(noteLabel(tr("As in -8:8, or x=0:1 y=2:3. The quick suite takes -8:8, and built-ins every value.")));
    form->addRow(tr("Count"), m_count);
    form->addRow(tr("Spacing"), m_spacing);
    form->addRow(noteLabel(tr("Half of all floats lie between -1 and 1, so an even grid misses most of them.")));
    form->addRow(tr("Try"), m_effort);
    form->addRow(tr("Search"), m_searchSeconds);
    for (QWidget* control : std::array<QWidget*, 5>{m_range, m_count, m_spacing, m_effort, m_searchSeconds}) {
        control->setAccessibleName(qobject_cast<QLabel*>(form->labelForField(control))->text());
    }
    remember(*m_range, "range");
    remember(*m_count, "count");
    remember(*m_spacing, "spacing");
    remember(*m_effort, "effort");
    remember(*m_searchSeconds, "search-seconds");
    return page;
}

Seconds SetupPane::searchTime() const
{
    return Seconds(m_searchSeconds->value());
}

Request SetupPane::request() const
{
    Request request{.entries = m_probes->entries(),
                    .devices = m_devices->devices(),
                    .types = m_probes->types(),
                    .widths = m_probes->widths(),
                    .optionSets = m_options->optionSets(),
                    .effort = static_cast<Effort>(m_effort->currentIndex())};
    if (request.types.empty() || request.widths.empty() || request.optionSets.empty()) {
        throw InputError(std::string("Choose at least one ") + (request.types.empty()    ? "type."
                                                                : request.widths.empty() ? "width."
                                                                                         : "option set."));
    }
    static const QRegularExpression paddedSign(R"(\s*([:=])\s*)");
    request.inputs.ranges = words(m_range->text().replace(paddedSign, "\\1").toStdString());
    if (m_count->value() > 0) {
        request.inputs.samples = m_count->value();
    }
    if (m_spacing->currentIndex() > 0) {
        request.inputs.spacing = static_cast<Spacing>(m_spacing->currentData().toInt());
    }
    return request;
}

Plan SetupPane::plan() const
{
    Plan planned = planFor(request());
    planned.searchTime = searchTime();
    return planned;
}

QString SetupPane::unusualInputs() const
{
    QStringList choices;
    if (!m_range->text().trimmed().isEmpty()) {
        choices << m_range->text().simplified();
    }
    if (m_count->value() > 0) {
        choices << m_count->text();
    }
    for (const QComboBox* box : {m_spacing, m_effort}) {
        if (box->currentIndex() > 0) {
            choices << box->currentText().toLower();
        }
    }
    return choices.isEmpty() ? QString() : tr(" Inputs: %1.").arg(choices.join("; "));
}

std::optional<Plan> SetupPane::review()
{
    std::optional<Plan> planned;
    try {
        planned = plan();
        m_summary->setText(sizeInWords(*planned) + unusualInputs());
    } catch (const InputError& error) {
        m_summary->setText(qt(error.what()));
    }
    setAlarming(*m_summary, !planned);
    m_measure->setEnabled(planned.has_value());
    return planned;
}

} // namespace ulpscope::ui
