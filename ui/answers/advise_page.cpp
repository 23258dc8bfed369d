#include "ui/answers/advise_page.h"

#include "core/basics/number/scalar_text.h"
#include "core/results/summary/wording.h"
#include "ui/answers/advice_document.h"
#include "ui/setup/device_picker.h"
#include "ui/setup/setup_pane.h"
#include "ui/widgets/look.h"
#include "ui/widgets/task_bar.h"
#include "ui/widgets/terms.h"
#include "ui/widgets/text.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>

namespace ulpscope::ui {
namespace {

enum Topic : std::uint8_t { ChartedProbe, EditedFormula, QuickSuite };
enum Goal : std::uint8_t { ScaledError, UlpError, SameBits };

} // namespace

AdvisePage::AdvisePage(Session& session, Explorer& explorer, const SetupPane& setup, const FormulaPage& formulas)
    : AnswerPage(session, setup, "advise", tr("Advise")),
      m_explorer(explorer),
      m_formulas(formulas),
      m_subject(narrowChooser("adviseSubject", tr("What to advise on"), 30)),
      m_goal(narrowChooser("adviseGoal", tr("Goal"), 20)),
      m_tolerance(new QLineEdit),
      m_matched(narrowChooser("adviseMatched", tr("The device whose bits to match, built with no options"), 22))
{
    m_subject->addItems({{}, {}, tr("The quick suite")});
    m_goal->addItems({tr("Keep the scaled error within"), tr("Keep the error in ULP within"), tr("Match the bits of")});
    m_goal->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_matched->setPlaceholderText(tr("a device of this machine"));
    m_tolerance->setObjectName("tolerance");
    m_tolerance->setAccessibleName(tr("Tolerance"));
    m_tolerance->setPlaceholderText(tr("default"));
    m_tolerance->setToolTip(tr("The default is a scaled error of 1e-4 for float, 1e-9 for double and 1e-2 for half."));
    m_tolerance->setFixedWidth(90);
    setOptions(OptionSet::parse("-cl-fast-relaxed-math"));

    auto* form = new QWidget;
    QBoxLayout* row = sideBySide({labelFor(*m_subject, tr("Advise &on")), m_subject});
    row->setStretchFactor(m_subject, 1);
    form->setLayout(row);
    form->setFocusProxy(m_subject);
    m_goal->setToolTip(meaningOf("scaled error") + meaningOf("ULP"));
    QBoxLayout* controls = sideBySide({m_goal, m_tolerance, m_matched});
    controls->addSpacing(10);
    arrange(form, controls, &view());
    showGoal();

    connect(m_tolerance, &QLineEdit::returnPressed, this, &AdvisePage::submit);
    connect(m_goal, &QComboBox::currentIndexChanged, this, &AdvisePage::showGoal);
    connect(m_goal, &QComboBox::activated, this, [this](int goal) {
        m_tolerance->setText(goal == UlpError ? "4" : "");
        if (goal == SameBits) {
            setOptions({});
        }
    });
    connect(&session, &Session::inventoryChanged, this, &AdvisePage::listChoices);
    connect(&explorer, &Explorer::selectionChanged, this, &AdvisePage::listChoices);
}

void AdvisePage::prepare()
{
    m_subject->setCurrentIndex(EditedFormula);
    chooseNone();
}

void AdvisePage::showEvent(QShowEvent* event)
{
    listChoices();
    AnswerPage::showEvent(event);
}

void AdvisePage::listChoices()
{
    constexpr qsizetype longest = 120;
    const Plan& plan = session().run()->plan;
    const std::vector<CellKey>& cells = m_explorer.selection().cells;
    const std::string charted = cells.empty() ? "" : probeTitle(plan[cells.front().probe], cells.front().width);
    const auto orNone = [](const std::string& name) {
        return name.empty() ? tr("none yet") : shortened(qt(name).simplified(), longest);
    };
    m_subject->setItemText(ChartedProbe, tr("The charted probe: %1").arg(orNone(charted)));
    m_subject->setItemText(EditedFormula, tr("The formula in the editor: %1").arg(orNone(m_formulas.current().name())));

    const QString matched = m_matched->currentText();
    m_matchable = session().installedDevices();
    m_matched->clear();
    for (const Device& device : m_matchable) {
        m_matched->addItem(qt(device.label));
    }
    m_matched->setCurrentIndex(m_matched->findText(matched));
}

void AdvisePage::showGoal()
{
    m_tolerance->setVisible(m_goal->currentIndex() != SameBits);
    m_matched->setVisible(m_goal->currentIndex() == SameBits);
}

PlanMaker AdvisePage::planMaker() const
{
    const std::vector<CellKey>& cells = m_explorer.selection().cells;
    if (m_subject->currentIndex() == EditedFormula) {
        return m_formulas.planMaker();
    }
    if (m_subject->currentIndex() == ChartedProbe && cells.empty()) {
        throw InputError("Chart a cell under Results first, or advise on something else.");
    }
    return [plan = m_subject->currentIndex() == QuickSuite
                       ? planFor({.entries = suiteNamed("quick").entries, .devices = {hostDevice()}})
                       : Plan{.probes = {session().run()->plan[cells.front().probe]}, .widths = {cells.front().width}}](
               const std::stop_token&) { return plan; };
}

/// All but the probes and their width.
AdviceQuestion AdvisePage::question() const
{
    AdviceQuestion asked{.plan = {.devices = setup().devices().devices(), .optionSets = optionSets()}};
    const bool takesDefault = m_goal->currentIndex() == ScaledError && m_tolerance->text().trimmed().isEmpty();
    if (m_goal->currentIndex() == SameBits) {
        if (m_matched->currentIndex() < 0) {
            throw InputError("Choose the device whose bits to match.");
        }
        asked.matched = m_matchable[m_matched->currentIndex()];
    } else if (!takesDefault) {
        const std::optional<Wide> limit = parseReal(m_tolerance->text().trimmed().toStdString());
        if (!limit || !std::isfinite(*limit) || *limit < 0) {
            throw InputError("The tolerance must be a number that is not negative, such as 1e-4.");
        }
        asked.tolerance =
            Tolerance{m_goal->currentIndex() == UlpError ? Metric::Ulp : Metric::Scaled, static_cast<double>(*limit)};
    }
    std::erase_if(asked.plan.devices, [&](const Device& device) {
        return !device.takesKernels() || (asked.matched && device.id == asked.matched->id);
    });
    if (asked.plan.devices.empty()) {
        throw InputError(std::string("Tick ") + (asked.matched ? "another" : "a") +
                         " device that takes build options, on the left.");
    }
    return asked;
}

void AdvisePage::ask()
{
    task().start(
        tr("Starting the drivers…"),
        [this, unplanned = question(), make = planMaker()](const LatestJob::Context& job) {
            const Plan plan = make(job.stop);
            AdviceQuestion asked = unplanned;
            asked.plan.probes = plan.probes;
            asked.plan.widths = {plan.widths.front()};
            const auto progressed = [&](const Progress& progress) {
                job.post([this, progress] {
                    task().showProgress(tr("Measuring %1").arg(qt(progress.activity)), progress.fraction);
                });
            };
            return std::make_shared<const Run>(advise(asked, progressed, job.stop));
        },
        [this](const std::shared_ptr<const Run>& measured) {
            m_measurements = measured;
            keep([&](Run& run) { run.advice.push_back(measured->advice.front()); });
        });
}

QStringList AdvisePage::titles() const
{
    QStringList all;
    for (const auto& advice : session().run()->advice) {
        all << tr("%1, for %2").arg(qt(goalText(*advice)), qt(advice->subject));
    }
    return all;
}

void AdvisePage::showAnswer(std::size_t place)
{
    const Run& run = *session().run();
    const std::shared_ptr<const Advice>& advice = run.advice[place];
    m_goal->setCurrentIndex(advice->matched                           ? SameBits
                            : advice->tolerance.metric == Metric::Ulp ? UlpError
                                                                      : ScaledError);
    const auto matched = std::ranges::find(m_matchable, advice->matched, &Device::id);
    m_matched->setCurrentIndex(matched == m_matchable.end() ? -1 : static_cast<int>(matched - m_matchable.begin()));
    m_tolerance->setText(advice->tolerance.isDefault || advice->matched ? QString()
                                                                        : QString::number(advice->tolerance.limit));
    if (!advice->results.empty() && advice->results.front().options == advice->results.back().options) {
        setOptions(advice->results.front().options);
    }
    const bool hasCells = m_measurements && m_measurements->advice.front() == advice && m_measurements.get() != &run;
    view().display(
        adviceDocument(*advice, editing(),
                       hasCells ? [this] { m_explorer.visit(m_measurements, tr("Advice")); } : Document::Action()));
}

void AdvisePage::showPurpose()
{
    Document page;
    page.banner(Document::Tone::Neutral, {{"Which build option does the damage, and what should be used instead?"}});
    page.paragraph({{"Choose what to advise on, the options that you build with and the error that you can bear, then "
                     "press Advise. "
                     "Each ticked device is measured under subsets of those options, for the smallest set that breaks "
                     "the tolerance and a set that keeps it."}});
    page.paragraph(
        {{"“Match the bits of” seeks the options under which the ticked devices give another device's very results."}});
    view().display(std::move(page));
}

} // namespace ulpscope::ui
