#include "ui/answers/drift_page.h"

#include "core/basics/base/text.h"
#include "core/basics/number/scalar_text.h"
#include "core/diagnosis/explain/drift.h"
#include "core/results/chart/drift_chart.h"
#include "core/results/summary/wording.h"
#include "ui/answers/point_form.h"
#include "ui/chart/still_chart.h"
#include "ui/widgets/document.h"
#include "ui/widgets/look.h"
#include "ui/widgets/remembered.h"
#include "ui/widgets/task_bar.h"
#include "ui/widgets/text.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QSpinBox>
#include <QSplitter>

namespace ulpscope::ui {
namespace {

using Face = Document::Face;

Document::Fields endOf(const std::string& name, const Trajectory& trajectory)
{
    if (trajectory.values.empty()) {
        return {{name}, {"no result"}, {}, {}};
    }
    const bool hasError = !trajectory.errors.empty() && trajectory.errors.back();
    return {{name, Face::Number},
            {decimalText(trajectory.values.back()), Face::Number},
            {bitsText(trajectory.values.back()), Face::Code},
            {hasError ? errorText(trajectory.errors.back()->value) + " ULP" : "not known", Face::Number}};
}

Document driftDocument(const Drift& drift)
{
    std::vector<Document::TableRow> rows{{endOf("Strict IEEE", drift.ieee)}};
    bool someDiffer = false;
    for (const DeviceDrift& result : drift.results) {
        Document::Fields fields = endOf(subjectName(drift[result.device], result.options), result.trajectory);
        fields.push_back({result.firstDifference             ? "at repetition " + withThousands(*result.firstDifference)
                          : result.trajectory.values.empty() ? ""
                                                             : "never"});
        fields.push_back({result.status == Status::Ok ? result.message
                                                      : std::string(nameOf(result.status)) + ": " + result.message});
        rows.push_back({std::move(fields)});
        someDiffer = someDiffer || result.firstDifference;
    }
    Document page;
    page.banner(someDiffer ? Document::Tone::Warning : Document::Tone::Good, {{drift.sentence}});
    page.table({"", "Last value", "Bits", "From real arithmetic", "Parts from IEEE", ""}, rows);
    return page;
}

} // namespace

DriftPage::DriftPage(Session& session, const SetupPane& setup)
    : AnswerPage(session, setup, "drift", tr("Repeat")),
      m_form(new PointForm(session, "drift")),
      m_fedInput(narrowChooser("fedInput", tr("The input that gets the result"), 6)),
      m_repetitions(new QSpinBox),
      m_chart(new StillChart("driftChart", tr("Chart of the drift")))
{
    m_repetitions->setObjectName("repetitions");
    m_repetitions->setAccessibleName(tr("Repetitions"));
    m_repetitions->setRange(1, static_cast<int>(maxRepetitions));
    m_repetitions->setValue(static_cast<int>(DriftQuestion().repetitions));
    m_repetitions->setGroupSeparatorShown(true);
    m_repetitions->setSuffix(tr(" times"));
    auto* content = new QSplitter(Qt::Vertical);
    content->addWidget(&view());
    content->addWidget(m_chart);
    content->setSizes({200, 330});
    remember(*content, "drift-panes");
    QBoxLayout* controls = sideBySide({plainLabel(tr("Feed the result into")), m_fedInput, m_repetitions});
    controls->addSpacing(10);
    arrange(m_form, controls, content);

    connect(m_form, &PointForm::submitted, this, &DriftPage::submit);
    connect(m_form, &PointForm::inputsChanged, this, [this] {
        const QString fed = m_fedInput->currentText();
        m_fedInput->clear();
        for (const std::string& name : m_form->inputNames()) {
            m_fedInput->addItem(qt(name));
        }
        m_fedInput->setCurrentText(fed);
    });
}

void DriftPage::prepare(const OwnFormula& own)
{
    m_form->setFormula(own);
    chooseNone();
}

void DriftPage::ask()
{
    const DriftQuestion question{m_form->point(),
                                 {m_fedInput->currentText().toStdString()},
                                 static_cast<std::size_t>(m_repetitions->value()),
                                 subjects()};
    task().start(
        tr("Repeating on each device…"),
        [question](const LatestJob::Context& job) {
            return std::make_shared<const Drift>(measureDrift(question, job.stop));
        },
        [this](const std::shared_ptr<const Drift>& drift) { keep([&](Run& run) { run.drifts.push_back(drift); }); });
}

QStringList DriftPage::titles() const
{
    QStringList all;
    for (const auto& drift : session().run()->drifts) {
        all << tr("%1 from %2, in %3")
                   .arg(qt(counted(drift->ieee.values.size(), "time")), qt(drift->start.text()),
                        qt(drift->start.formula.text));
    }
    return all;
}

void DriftPage::showAnswer(std::size_t place)
{
    setShown(session().run()->drifts[place]);
    m_form->setPoint(m_shown->start);
    m_fedInput->setCurrentIndex(static_cast<int>(m_shown->fedInputs.at(0)));
    m_repetitions->setValue(static_cast<int>(m_shown->ieee.values.size()));
    if (!m_shown->results.empty()) {
        setOptions(m_shown->results.front().options);
    }
    view().display(driftDocument(*m_shown));
}

void DriftPage::showPurpose()
{
    setShown(nullptr);
    Document page;
    page.banner(Document::Tone::Neutral, {{"Can a difference in the last bit grow into one that matters?"}});
    page.paragraph(
        {{"Type a formula and its starting values, choose the input that gets the result, then press Repeat. "
          "Every input that the formula assigns is carried over too. The chart "
          "shows how the ticked devices part from strict IEEE arithmetic, and from each other."}});
    view().display(std::move(page));
}

void DriftPage::setShown(std::shared_ptr<const Drift> drift)
{
    m_shown = std::move(drift);
    m_chart->display({});
    if (m_shown) {
        m_chart->display([shown = m_shown](const ChartChoices& size, const std::stop_token&) {
            Chart chart = driftChart(shown, size);
            // The page says both already.
            chart.title.clear();
            chart.caption.clear();
            return chart;
        });
    }
    m_chart->setVisible(m_shown != nullptr);
    Q_EMIT driftChanged();
}

} // namespace ulpscope::ui
