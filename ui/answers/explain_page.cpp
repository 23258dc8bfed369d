#include "ui/answers/explain_page.h"

#include "core/diagnosis/explain/repro.h"
#include "core/results/chart/drift_chart.h"
#include "core/results/inspection/questions.h"
#include "ui/answers/explanation_document.h"
#include "ui/answers/point_form.h"
#include "ui/export/chart_export.h"
#include "ui/widgets/ask_for_path.h"
#include "ui/widgets/look.h"
#include "ui/widgets/task_bar.h"
#include "ui/widgets/text.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>

namespace ulpscope::ui {

ExplainPage::ExplainPage(Session& session, const SetupPane& setup)
    : AnswerPage(session, setup, "explain", tr("Explain")),
      m_form(new PointForm(session, "explain")),
      m_observed(searchField("observed", tr("optional"))),
      m_repro(namedButton("repro", tr("Save a repro"),
                          tr("One file that builds by itself and prints expected and actual bits, for a bug report.")))
{
    m_observed->setAccessibleName(tr("The number that you saw"));
    m_observed->setToolTip(tr("Press Enter to learn whether rounding can account for it."));
    m_observed->setFixedWidth(170);
    m_repro->setMenu(new QMenu(this));
    m_repro->setMinimumWidth(m_repro->sizeHint().width() + 12);
    QBoxLayout* controls = sideBySide({labelFor(*m_observed, tr("The &number that you saw")), m_observed});
    controls->addSpacing(10);
    arrange(m_form, controls, &view());
    controls->addWidget(m_repro);
    connect(m_form, &PointForm::submitted, this, &ExplainPage::submit);
    connect(m_observed, &QLineEdit::returnPressed, this, &ExplainPage::judgeSighting);
}

void ExplainPage::prepare(const OwnFormula& own)
{
    m_form->setFormula(own);
    m_observed->clear();
    chooseNone();
}

void ExplainPage::ask()
{
    explain({.point = m_form->point(),
             .subjects = subjects(),
             .observed = m_observed->text().trimmed().toStdString(),
             .optionSets = optionSets()});
}

void ExplainPage::explain(const Question& question)
{
    m_form->setPoint(question.point);
    m_observed->setText(qt(question.observed));
    chooseNone();
    task().start(
        tr("Running the devices, and trying remedies…"),
        [this, question](const LatestJob::Context& job) {
            // The steps need no driver, so they can be read meanwhile.
            const Explanation steps = ulpscope::explain({.point = question.point, .triesRemedies = false}, job.stop);
            job.post([this, steps] { view().display(explanationInTheMaking(steps)); });
            return std::make_shared<const Explanation>(ulpscope::explain(question, job.stop));
        },
        [this](const std::shared_ptr<const Explanation>& explanation) {
            keep([explanation](Run& run) { run.explanations.push_back(explanation); });
        });
}

/// The devices' answers stay as they are, so this works on a saved run too.
void ExplainPage::judgeSighting()
{
    if (!m_shown || !m_form->isAsSet()) {
        submit();
        return;
    }
    task().start(
        tr("Comparing…"),
        [shown = m_shown, observed = m_observed->text().trimmed().toStdString()](const LatestJob::Context&) {
            return std::make_shared<const Explanation>(withObserved(*shown, observed));
        },
        [this, shown = m_shown](const std::shared_ptr<const Explanation>& judged) {
            session().amend([&](Run& run) { std::ranges::replace(run.explanations, shown, judged); });
            choose(chosen());
        });
}

QStringList ExplainPage::titles() const
{
    QStringList all;
    for (const auto& explanation : session().run()->explanations) {
        const std::optional<ObservedValue>& seen = explanation->observed;
        all << tr("%1%2, in %3")
                   .arg(qt(explanation->point.text()), seen ? tr(", seen as %1").arg(qt(seen->text)) : QString(),
                        qt(explanation->point.formula.text));
    }
    return all;
}

void ExplainPage::showAnswer(std::size_t place)
{
    m_shown = session().run()->explanations[place];
    m_form->setPoint(m_shown->point);
    m_observed->setText(m_shown->observed ? qt(m_shown->observed->text) : QString());
    if (!m_shown->optionSets.empty()) {
        setOptions(m_shown->optionSets.front());
    } else if (!m_shown->answers.empty()) {
        setOptions(m_shown->answers.front().options);
    }
    listRepros();
    display({});
}

void ExplainPage::display(const ExplanationPart& part)
{
    const bool isOtherPart = part.lane || part.answer;
    view().display(explanationDocument(*m_shown, part, {std::bind_front(&ExplainPage::display, this), editing()}),
                   isOtherPart);
}

void ExplainPage::showPurpose()
{
    m_shown.reset();
    m_repro->setEnabled(false);
    Document page;
    page.banner(Document::Tone::Neutral, {{"Why is this number wrong, and what should be changed?"}});
    page.paragraph({{"Type a formula and a value for each input, then press Explain. Or double-click an input in the "
                     "list under a chart."}});
    page.paragraph({{"You get each step's exact and IEEE value, what each device gives and why, and the remedies that "
                     "measure better."}});
    page.note(std::string(outOfReach));
    view().display(std::move(page));
}

void ExplainPage::listRepros()
{
    QMenu* menu = m_repro->menu();
    menu->clear();
    const auto offer = [&](const QString& text, const DeviceAnswer& answer, bool onEveryDevice) {
        menu->addAction(withoutMnemonic(text), this,
                        [this, answer, onEveryDevice] { saveRepro(answer, onEveryDevice); })
            ->setObjectName(QString("repro %1").arg(menu->actions().size()));
    };
    const DeviceAnswer* firstInOpenCl = nullptr;
    for (const DeviceAnswer& answer : m_shown->answers) {
        const Device& device = (*m_shown)[answer.device];
        if (device.takesKernels()) {
            offer(tr("For %1…").arg(qt(subjectName(device, answer.options))), answer, false);
        }
        firstInOpenCl = !firstInOpenCl && device.api == Api::OpenCl ? &answer : firstInOpenCl;
    }
    if (firstInOpenCl) {
        offer(tr("For every OpenCL device that it finds…"), *firstInOpenCl, true);
    }
    m_repro->setEnabled(!menu->isEmpty());
}

void ExplainPage::saveRepro(const DeviceAnswer& answer, bool onEveryDevice)
{
    try {
        const Repro repro = reproOf(*m_shown, answer, onEveryDevice);
        askForPath(*this, tr("Save a repro"), {tr("Source file (*%1)").arg(qt(repro.extension))}, "repro",
                   [this, repro](const QString& path) {
                       task().start(
                           tr("Saving…"),
                           [path, repro](const LatestJob::Context&) {
                               writeFile(path, QByteArray::fromStdString(repro.source));
                               return qt(repro.buildCommand)
                                   .replace(qt("repro" + repro.extension), QFileInfo(path).fileName());
                           },
                           [this, path](const QString& command) {
                               task().say(tr("Build it with: %1").arg(command));
                               Q_EMIT session().remarked(tr("Saved %1.").arg(path));
                           });
                   });
    } catch (const InputError& error) {
        task().complain(qt(error.what()));
    }
}

} // namespace ulpscope::ui
