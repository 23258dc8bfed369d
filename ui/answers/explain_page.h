#pragma once

#include "core/measuring/runner/own_formula.h"
#include "ui/answers/answer_page.h"

class QLineEdit;

namespace ulpscope::ui {

class PointForm;
struct ExplanationPart;

/// Explains one input, typed or from the drill-down, and writes a program that shows it to a driver's makers.
class ExplainPage : public AnswerPage {
    Q_OBJECT

public:
    ExplainPage(Session& session, const SetupPane& setup);

    void explain(const Question& question);
    /// Fills in the formula, and waits for values.
    void prepare(const OwnFormula& own);

private:
    void ask() override;
    QStringList titles() const override;
    void showAnswer(std::size_t place) override;
    void showPurpose() override;

    void display(const ExplanationPart& part);
    void judgeSighting();
    void listRepros();
    void saveRepro(const DeviceAnswer& answer, bool onEveryDevice);

    PointForm* m_form;
    QLineEdit* m_observed;
    QPushButton* m_repro;
    std::shared_ptr<const Explanation> m_shown;
};

} // namespace ulpscope::ui
