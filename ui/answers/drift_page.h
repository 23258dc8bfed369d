#pragma once

#include "core/measuring/runner/own_formula.h"
#include "ui/answers/answer_page.h"

class QSpinBox;

namespace ulpscope::ui {

class PointForm;
class StillChart;

/// Feeds a formula's result back into it, and charts how the devices part from IEEE arithmetic and from each other.
class DriftPage : public AnswerPage {
    Q_OBJECT

public:
    DriftPage(Session& session, const SetupPane& setup);

    /// Fills in the formula, and waits for values.
    void prepare(const OwnFormula& own);
    /// Null if none is on show.
    const std::shared_ptr<const Drift>& drift() const { return m_shown; }

Q_SIGNALS:
    void driftChanged();

private:
    void ask() override;
    QStringList titles() const override;
    void showAnswer(std::size_t place) override;
    void showPurpose() override;
    void setShown(std::shared_ptr<const Drift> drift);

    PointForm* m_form;
    QComboBox* m_fedInput;
    QSpinBox* m_repetitions;
    StillChart* m_chart;
    std::shared_ptr<const Drift> m_shown;
};

} // namespace ulpscope::ui
