#pragma once

#include "core/diagnosis/advice/advise.h"
#include "ui/answers/answer_page.h"
#include "ui/formula/formula_page.h"
#include "ui/state/explorer.h"

class QLineEdit;

namespace ulpscope::ui {

/// Finds the options that break a tolerance and a set that keeps it, or those that give another device's bits.
class AdvisePage : public AnswerPage {
    Q_OBJECT

public:
    AdvisePage(Session& session, Explorer& explorer, const SetupPane& setup, const FormulaPage& formulas);

    /// Makes the formula in the editor the one to advise on.
    void prepare();

private:
    void ask() override;
    QStringList titles() const override;
    void showAnswer(std::size_t place) override;
    void showPurpose() override;
    void showEvent(QShowEvent* event) override;

    void listChoices();
    void showGoal();
    /// These throw InputError.
    PlanMaker planMaker() const;
    AdviceQuestion question() const;

    Explorer& m_explorer;
    const FormulaPage& m_formulas;
    QComboBox* m_subject;
    QComboBox* m_goal;
    QLineEdit* m_tolerance;
    QComboBox* m_matched;
    std::vector<Device> m_matchable;
    /// The run behind the latest advice. Its cells belong to a plan of their own, so the run on show cannot hold them.
    std::shared_ptr<const Run> m_measurements;
};

} // namespace ulpscope::ui
