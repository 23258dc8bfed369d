#include "ui/answers/answer_page.h"

#include "core/results/chart/chart_words.h"
#include "ui/setup/device_picker.h"
#include "ui/setup/option_picker.h"
#include "ui/setup/setup_pane.h"
#include "ui/widgets/document.h"
#include "ui/widgets/look.h"
#include "ui/widgets/task_bar.h"
#include "ui/widgets/terms.h"
#include "ui/widgets/text.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace ulpscope::ui {
namespace {

QString everyTickedSet()
{
    return AnswerPage::tr("every ticked set");
}

} // namespace

AnswerPage::AnswerPage(Session& session, const SetupPane& setup, const QString& name, const QString& verb)
    : m_session(session),
      m_setup(setup),
      m_options(narrowChooser(name + "Options", tr("Build options"), 24)),
      m_ask(namedButton(name, verb, tr("Runs on the devices that are ticked on the left."))),
      m_answers(narrowChooser(name + "Answers", tr("The answers that this run holds"), 50)),
      m_task(new TaskBar(name)),
      m_view(new DocumentView(name + "Document"))
{
    m_options->setEditable(true);
    m_options->lineEdit()->setAccessibleName(m_options->accessibleName());
    m_options->setInsertPolicy(QComboBox::NoInsert);
    m_options->setCompleter(nullptr);
    setOptions({});
    m_answers->setPlaceholderText(tr("Earlier answers"));
    m_view->setAccessibleName(tr("The answer"));
    explainTermsIn(*m_view);
    connect(m_options, &QComboBox::editTextChanged, this, [this](const QString& text) {
        m_options->setToolTip(tr("<p>Build options: choose a set, or type any.</p>") +
                              termsToolTip(text.toStdString()));
    });
    connect(m_options->lineEdit(), &QLineEdit::returnPressed, this, &AnswerPage::submit);
    m_ask->setFont(bold(font()));
    connect(m_ask, &QPushButton::clicked, this, &AnswerPage::submit);
    connect(m_answers, &QComboBox::activated, this, &AnswerPage::choose);
    connect(&session, &Session::runReplaced, this, [this] { choose(0); });
}

void AnswerPage::arrange(QWidget* form, QBoxLayout* controls, QWidget* content)
{
    controls->addWidget(labelFor(*m_options, tr("&Built with")));
    controls->addWidget(m_options, 1);
    controls->addWidget(m_ask);
    QBoxLayout* state = sideBySide({m_answers, m_task});
    state->setStretchFactor(m_task, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addWidget(form);
    layout->addLayout(controls);
    layout->addLayout(state);
    layout->addWidget(content, 1);
    setFocusProxy(form);
    choose(0);
}

void AnswerPage::choose(std::size_t place)
{
    constexpr qsizetype longestTitle = 130;
    const QStringList all = titles();
    m_answers->clear();
    for (const QString& title : all) {
        m_answers->addItem(tr("%1 of %2: %3")
                               .arg(m_answers->count() + 1)
                               .arg(all.size())
                               .arg(shortened(title.simplified(), longestTitle)));
    }
    const bool exists = std::cmp_less(place, all.size());
    m_answers->setCurrentIndex(exists ? static_cast<int>(place) : -1);
    m_answers->setVisible(all.size() > (exists ? 1 : 0));
    if (exists) {
        showAnswer(place);
    } else {
        showPurpose();
    }
}

void AnswerPage::chooseNone()
{
    choose(std::numeric_limits<std::size_t>::max());
}

std::size_t AnswerPage::chosen() const
{
    return static_cast<std::size_t>(std::max(m_answers->currentIndex(), 0));
}

void AnswerPage::submit()
{
    try {
        ask();
    } catch (const InputError& error) {
        m_task->complain(qt(error.what()));
    }
}

void AnswerPage::keep(const std::function<void(Run&)>& add)
{
    m_session.amend(add);
    choose(static_cast<std::size_t>(titles().size() - 1));
}

std::function<void(const TriedRemedy&)> AnswerPage::editing()
{
    return [this](const TriedRemedy& remedy) { Q_EMIT editRequested({remedy.formula, remedy.type}); };
}

std::vector<OptionSet> AnswerPage::optionSets() const
{
    const QString text = m_options->currentText().trimmed();
    if (text == everyTickedSet()) {
        return m_setup.request().optionSets;
    }
    return {text.isEmpty() ? OptionSet() : OptionSet::parse(text.toStdString())};
}

std::vector<Subject> AnswerPage::subjects() const
{
    return subjectsOf(m_setup.devices().devices(), optionSets());
}

void AnswerPage::setOptions(const OptionSet& options)
{
    if (m_options->currentText() == everyTickedSet()) {
        return; // An answer under several sets must not narrow the next question to its first.
    }
    m_options->setEditText(qt(options.text()));
    m_options->lineEdit()->setCursorPosition(0);
}

void AnswerPage::showEvent(QShowEvent* event)
{
    const QString text = m_options->currentText();
    m_options->clear();
    for (const OptionSet& set : m_setup.options().offeredSets()) {
        m_options->addItem(qt(set.text()));
        m_options->setItemData(m_options->count() - 1, plainToolTip(optionsExplained(set)), Qt::ToolTipRole);
    }
    m_options->addItem(everyTickedSet());
    m_options->setEditText(text);
    m_options->lineEdit()->setCursorPosition(0);
    QWidget::showEvent(event);
}

} // namespace ulpscope::ui
