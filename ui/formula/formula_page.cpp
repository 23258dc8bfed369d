#include "ui/formula/formula_page.h"

#include "core/basics/base/text.h"
#include "core/measuring/steps/variants.h"
#include "ui/formula/column_dialog.h"
#include "ui/formula/formula_field.h"
#include "ui/formula/formula_store.h"
#include "ui/formula/range_form.h"
#include "ui/setup/check_list.h"
#include "ui/setup/setup_pane.h"
#include "ui/widgets/ask_for_path.h"
#include "ui/widgets/look.h"
#include "ui/widgets/remembered.h"
#include "ui/widgets/task_bar.h"
#include "ui/widgets/text.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QSplitter>

namespace ulpscope::ui {
namespace {

using namespace std::chrono_literals;

constexpr qsizetype longestListed = 160;

QString listText(const OwnFormula& own)
{
    const QString name = shortened(qt(own.name()), longestListed);
    return name.isEmpty()                  ? FormulaPage::tr("(new formula)")
           : own.type == ScalarType::Float ? name
                                           : name + " (" + qt(nameOf(own.type)) + ")";
}

} // namespace

FormulaPage::FormulaPage(Session& session, const SetupPane& setup)
    : m_setup(setup),
      m_formulas(storedFormulas()),
      m_stored(m_formulas),
      m_list(new QListWidget),
      m_field(new FormulaField(session, "formula", 6)),
      m_ranges(new RangeForm),
      m_fileName(noteLabel()),
      m_chooseFile(namedButton("chooseFile", tr("From a file…"),
                               tr("Takes the inputs from the rows of a CSV, TSV or .npy file."))),
      m_matchColumns(namedButton("matchColumns", tr("Columns…"))),
      m_dropFile(namedButton("dropFile", tr("Back to ranges"))),
      m_rivalList(new CheckList(tr("Formulas to chart beside it"))),
      m_measure(namedButton("measureFormula", tr("Measure the formula"), tr("Ctrl+Enter"))),
      m_task(new TaskBar("formula"))
{
    auto* splitter = new QSplitter;
    splitter->addWidget(listPane());
    splitter->addWidget(editorPane());
    splitter->setChildrenCollapsible(false);
    splitter->setSizes({230, 900});
    remember(*splitter, "formula-panes");
    setLayout(sideBySide({splitter}));
    setFocusProxy(m_field);

    m_reviewTimer.setSingleShot(true);
    m_storeTimer.setSingleShot(true);
    m_storeTimer.setInterval(500ms);
    connect(&m_reviewTimer, &QTimer::timeout, this, &FormulaPage::review);
    connect(&m_storeTimer, &QTimer::timeout, this, &FormulaPage::store);
    connect(&setup, &SetupPane::changed, &m_reviewTimer, qOverload<>(&QTimer::start));
    connect(m_rivalList, &QListWidget::itemChanged, &m_reviewTimer, qOverload<>(&QTimer::start));
    connect(m_list, &QListWidget::currentRowChanged, this, &FormulaPage::choose);
    connect(m_field, &FormulaField::changed, this, &FormulaPage::takeText);
    connect(m_field, &FormulaField::submitted, this, &FormulaPage::measure);
    connect(m_measure, &QPushButton::clicked, this, &FormulaPage::measure);
    connect(m_chooseFile, &QPushButton::clicked, this, &FormulaPage::askForFile);
    connect(m_matchColumns, &QPushButton::clicked, this, [this] { askForColumns(*current().file); });
    connect(m_dropFile, &QPushButton::clicked, this, [this] { setFile(std::nullopt); });
    connect(m_ranges, &RangeForm::rangeChanged, this, [this](const std::string& input, const std::string& range) {
        m_formulas[m_current].ranges[input] = m_inputRanges[input] = range;
        m_storeTimer.start();
        m_reviewTimer.start();
    });

    if (m_formulas.empty()) {
        m_formulas.emplace_back();
    }
    for (const OwnFormula& own : m_formulas) {
        m_list->addItem(listText(own));
    }
    m_list->setCurrentRow(m_list->count() - 1);
    remember(
        *m_list, "formula", [this] { return m_list->currentRow(); },
        [this](const QVariant& row) { m_list->setCurrentRow(std::clamp(row.toInt(), 0, m_list->count() - 1)); });
}

FormulaPage::~FormulaPage()
{
    if (m_storeTimer.isActive()) {
        store();
    }
}

QWidget* FormulaPage::listPane()
{
    m_list->setObjectName("formulas");
    m_list->setAccessibleName(tr("Your formulas"));
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    QPushButton* add = namedButton("newFormula", tr("New"));
    QPushButton* remove = namedButton("removeFormula", tr("Remove"));
    connect(add, &QPushButton::clicked, this, [this] { edit({}); });
    QPushButton* undo = namedButton("restoreFormula", tr("Undo"), tr("Brings back the formula that was removed last."));
    undo->setEnabled(false);
    connect(remove, &QPushButton::clicked, this, [this, undo] {
        m_removed = current();
        removeCurrent();
        undo->setEnabled(true);
    });
    connect(undo, &QPushButton::clicked, this, [this, undo] {
        edit(m_removed);
        undo->setEnabled(false);
    });
    auto* pane = new QWidget;
    stack(*pane, sideBySide({headingLabel(tr("Your formulas"))}), m_list)->addLayout(sideBySide({add, remove, undo}));
    return pane;
}

QWidget* FormulaPage::editorPane()
{
    m_rivalList->setObjectName("rivals");
    m_measure->setFont(bold(font()));
    QBoxLayout* actions = sideBySide({m_measure});
    for (const auto& [button, signal] : {
             std::pair{namedButton("explainFormula", tr("Explain one input"), tr("Step by step, on each device.")),
                       &FormulaPage::explainRequested},
             {namedButton("adviseFormula", tr("Advise"),
                          tr("Which build option does the damage, and what to build with.")),
              &FormulaPage::adviseRequested},
             {namedButton("driftFormula", tr("Drift"), tr("Feeds the result back in, again and again.")),
              &FormulaPage::driftRequested},
         }) {
        actions->addWidget(m_questions.emplace_back(button));
        connect(button, &QPushButton::clicked, this, signal);
    }
    actions->addWidget(m_task, 1);
    QBoxLayout* sources =
        sideBySide({headingLabel(tr("Inputs")), m_fileName, m_matchColumns, m_dropFile, m_chooseFile});
    sources->setStretchFactor(m_fileName, 1);

    auto* pane = new QWidget;
    auto* layout = new QVBoxLayout(pane);
    layout->setContentsMargins({});
    layout->addWidget(m_field);
    layout->addLayout(sources);
    layout->addWidget(m_ranges, 1);
    layout->addWidget(headingLabel(tr("Chart beside it, with error and speed")));
    layout->addWidget(m_rivalList, 1);
    layout->addLayout(actions);
    return pane;
}

void FormulaPage::edit(const OwnFormula& own)
{
    const auto same = std::ranges::find_if(
        m_formulas, [&](const OwnFormula& other) { return other.text == own.text && other.type == own.type; });
    const auto row = static_cast<int>(same - m_formulas.begin());
    if (same == m_formulas.end()) {
        m_formulas.push_back(own);
        m_list->addItem(listText(own));
        m_storeTimer.start();
    }
    m_list->setCurrentRow(row);
    m_field->setFocus();
}

void FormulaPage::choose(int row)
{
    m_current = static_cast<std::size_t>(row);
    m_inputs.clear();
    m_field->setFormula(current().text, current().type);
    showInputs();
}

void FormulaPage::removeCurrent()
{
    const auto row = static_cast<int>(m_current);
    {
        const QSignalBlocker quiet(m_list);
        m_formulas.erase(m_formulas.begin() + row);
        delete m_list->takeItem(row);
        if (m_formulas.empty()) {
            m_list->addItem(listText(m_formulas.emplace_back()));
        }
        m_list->setCurrentRow(std::min(row, m_list->count() - 1));
    }
    choose(m_list->currentRow());
    m_storeTimer.start();
}

void FormulaPage::store()
{
    storeFormulas(m_formulas, std::exchange(m_stored, m_formulas));
}

void FormulaPage::takeText()
{
    OwnFormula& own = m_formulas[m_current];
    if (own.text != m_field->text() || own.type != m_field->type()) {
        own.text = m_field->text();
        own.type = m_field->type();
        m_list->item(static_cast<int>(m_current))->setText(listText(own));
        m_storeTimer.start();
    }
    const auto isSame = [](const Port& a, const Port& b) { return a.name == b.name && a.type == b.type; };
    if (const std::optional<Formula>& formula = m_field->formula();
        formula &&
        (!std::ranges::equal(formula->inputs, m_inputs, isSame) || own.rangesFor(*formula) != m_inputRanges)) {
        m_inputRanges = own.rangesFor(*formula);
        m_inputs = formula->inputs;
        showInputs();
    }
    listRivals();
    m_reviewTimer.start();
}

void FormulaPage::showInputs()
{
    const std::optional<FileChoices>& file = current().file;
    m_ranges->setInputs(m_inputs, current(), m_inputRanges);
    m_fileName->setText(!file ? QString()
                        : file->results.empty()
                            ? tr("The rows of %1").arg(qt(file->path.filename().string()))
                            : tr("The rows of %1, with results in %2")
                                  .arg(qt(file->path.filename().string()), qt(listInWords(file->results))));
    m_matchColumns->setVisible(file.has_value());
    m_dropFile->setVisible(file.has_value());
    m_chooseFile->setEnabled(!m_inputs.empty());
}

void FormulaPage::listRivals()
{
    const std::vector<OwnFormula> ticked = m_rivalList->tickedOf(m_rivals);
    m_rivals.clear();
    m_rivalList->clear();
    const auto add = [&](const OwnFormula& rival, const QString& text) {
        m_rivals.push_back(rival);
        m_rivalList->add(text, plainToolTip(rival.text),
                         std::ranges::count(ticked, rival.name(), &OwnFormula::name) > 0);
    };
    for (const Variant& variant : m_field->formula() ? variantsOf(*m_field->formula()) : std::vector<Variant>()) {
        add({.text = variant.formula, .type = variant.type, .title = variant.title},
            qt(variant.title) + (variant.keepsMeaning ? ":  " : tr(" (another function):  ")) +
                shortened(qt(variant.formula).simplified(), longestListed));
    }
    for (const OwnFormula& own : m_formulas) {
        if (&own != &current() && !own.text.empty()) {
            add(own, tr("Your formula:  %1").arg(listText(own)));
        }
    }
    if (m_rivals.empty()) {
        (new QListWidgetItem(tr("Known remedies that fit the formula appear here, and your other formulas."),
                             m_rivalList))
            ->setFlags({});
    }
}

void FormulaPage::askForFile()
{
    askForPath(*this, tr("Take the inputs from a file"),
               {tr("Tables and arrays (*.csv *.tsv *.txt *.npy)"), tr("All files (*)")}, std::nullopt,
               [this](const QString& path) { askForColumns({path.toStdString()}); });
}

void FormulaPage::askForColumns(const FileChoices& choices)
{
    std::vector<std::string> names;
    std::ranges::transform(m_inputs, std::back_inserter(names), &Port::name);
    auto* dialog = new ColumnDialog(choices, names, this);
    connect(dialog, &QDialog::accepted, this, [this, dialog] { setFile(dialog->choices()); });
    dialog->open();
}

void FormulaPage::setFile(std::optional<FileChoices> file)
{
    OwnFormula& own = m_formulas[m_current];
    own.file = std::move(file);
    for (const Port& input : m_inputs) {
        const std::string range = m_inputRanges.at(input.name);
        if (own.file && !own.isFromFile(input) &&
            (range == OwnFormula::everyValue || range.find(':') != std::string::npos)) {
            own.ranges[input.name] = m_inputRanges[input.name] =
                ""; // It needs one value, which only the user can know.
        }
    }
    showInputs();
    m_storeTimer.start();
    m_reviewTimer.start();
}

std::vector<OwnFormula> FormulaPage::withTickedRivals() const
{
    std::vector<OwnFormula> formulas = m_rivalList->tickedOf(m_rivals);
    formulas.insert(formulas.begin(), current());
    return formulas;
}

Plan FormulaPage::planOf(const std::vector<OwnFormula>& formulas) const
{
    Plan plan = planOfFormulas(formulas, m_setup.request());
    plan.searchTime = m_setup.searchTime();
    return plan;
}

void FormulaPage::review()
{
    for (QPushButton* button : m_questions) {
        button->setEnabled(m_field->formula() && !m_inputs.empty());
    }
    if (m_task->isBusy()) {
        return;
    }
    m_measure->setEnabled(false);
    try {
        m_task->say(m_field->formula() ? tr("%1 Devices and options are those ticked on the left.")
                                             .arg(sizeInWords(planOf(withTickedRivals())))
                                       : QString());
        m_measure->setEnabled(m_field->formula().has_value());
    } catch (const InputError& error) {
        m_task->complain(qt(error.what()));
    }
}

PlanMaker FormulaPage::makerOf(const std::vector<OwnFormula>& formulas) const
{
    Plan planned = planOf(formulas);
    std::optional<FileChoices> file = current().file;
    if (file) {
        // The formula may have lost an input since the columns were matched.
        std::erase_if(file->columns,
                      [&](const auto& match) { return !planned.probes.front().formula.inputNamed(match.first); });
    }
    return [planned = std::move(planned), file](const std::stop_token& stop) {
        Plan plan = planned;
        if (file) {
            takeInputsFromFile(plan, *file, stop);
        }
        return plan;
    };
}

PlanMaker FormulaPage::planMaker() const
{
    return makerOf({current()});
}

void FormulaPage::measure()
{
    try {
        m_task->start(
            tr("Reading the inputs…"),
            [make = makerOf(withTickedRivals())](const LatestJob::Context& job) { return make(job.stop); },
            [this](const Plan& plan) {
                review();
                Q_EMIT measureRequested(plan);
            });
    } catch (const InputError& error) {
        m_task->complain(qt(error.what()));
    }
}

} // namespace ulpscope::ui
