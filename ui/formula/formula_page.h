#pragma once

#include "core/measuring/runner/own_formula.h"
#include "ui/state/session.h"

#include <QWidget>

class QLabel;
class QListWidget;
class QPushButton;

namespace ulpscope::ui {

class CheckList;
class FormulaField;
class RangeForm;
class SetupPane;
class TaskBar;

/// Makes a plan on a job's thread, since that may mean reading a file. Throws InputError or Cancelled.
using PlanMaker = std::function<Plan(const std::stop_token&)>;

/// The user's formulas, which are kept between starts: the editor, the inputs to try, and the rivals to chart.
class FormulaPage : public QWidget {
    Q_OBJECT

public:
    FormulaPage(Session& session, const SetupPane& setup);
    ~FormulaPage() override;

    const OwnFormula& current() const { return m_formulas[m_current]; }
    /// Shows the formula with that text and type, adding it if there is none.
    void edit(const OwnFormula& own);
    /// For the current formula alone. Throws InputError.
    PlanMaker planMaker() const;

Q_SIGNALS:
    void measureRequested(const ulpscope::Plan& plan);
    void explainRequested();
    void adviseRequested();
    void driftRequested();

private:
    QWidget* listPane();
    QWidget* editorPane();
    void choose(int row);
    void removeCurrent();
    void store();
    void takeText();
    void showInputs();
    void listRivals();
    void askForFile();
    void askForColumns(const FileChoices& choices);
    void setFile(std::optional<FileChoices> file);
    /// Says how large the run would be, or what is wrong.
    void review();
    std::vector<OwnFormula> withTickedRivals() const;
    Plan planOf(const std::vector<OwnFormula>& formulas) const;
    PlanMaker makerOf(const std::vector<OwnFormula>& formulas) const;
    void measure();

    const SetupPane& m_setup;
    std::vector<OwnFormula> m_formulas; ///< Never none.
    std::vector<OwnFormula> m_stored;
    OwnFormula m_removed;
    std::size_t m_current = 0;
    std::vector<Port> m_inputs;                       ///< Of the current formula, when it last parsed.
    std::map<std::string, std::string> m_inputRanges; ///< With the defaults, which depend on the formula.
    std::vector<OwnFormula> m_rivals;
    QListWidget* m_list;
    FormulaField* m_field;
    RangeForm* m_ranges;
    QLabel* m_fileName;
    QPushButton* m_chooseFile;
    QPushButton* m_matchColumns;
    QPushButton* m_dropFile;
    CheckList* m_rivalList;
    QPushButton* m_measure;
    std::vector<QPushButton*> m_questions;
    TaskBar* m_task;
    QTimer m_reviewTimer;
    QTimer m_storeTimer;
};

} // namespace ulpscope::ui
