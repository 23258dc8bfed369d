#pragma once

#include "core/diagnosis/explain/explain.h"
#include "core/measuring/runner/own_formula.h"
#include "ui/state/session.h"

#include <QWidget>

class QBoxLayout;
class QComboBox;
class QPushButton;

namespace ulpscope::ui {

class DocumentView;
class SetupPane;
class TaskBar;

/// What Explain, Advise and Drift share: a question above its answer, and the answers that the run holds.
class AnswerPage : public QWidget {
    Q_OBJECT

public:
    /// Shows the run's answer at that place, or what the page is for if there is none.
    void choose(std::size_t place);
    std::size_t chosen() const;

Q_SIGNALS:
    void editRequested(const ulpscope::OwnFormula& own);

protected:
    /// `name` starts the object names of its parts, and `verb` is on its button.
    AnswerPage(Session& session, const SetupPane& setup, const QString& name, const QString& verb);

    /// Call it last in the constructor. `controls` stand before the build options and the button.
    void arrange(QWidget* form, QBoxLayout* controls, QWidget* content);
    /// Clears the page for a new question.
    void chooseNone();
    /// Asks, or says what is wrong with the question.
    void submit();
    /// Puts a new answer in the run, and shows it.
    void keep(const std::function<void(Run&)>& add);

    /// What a remedy's link does.
    std::function<void(const TriedRemedy&)> editing();

    /// These throw InputError.
    std::vector<OptionSet> optionSets() const;
    std::vector<Subject> subjects() const;
    void setOptions(const OptionSet& options);

    /// Throws InputError.
    virtual void ask() = 0;
    /// One for each of the run's answers.
    virtual QStringList titles() const = 0;
    virtual void showAnswer(std::size_t place) = 0;
    virtual void showPurpose() = 0;

    void showEvent(QShowEvent* event) override;

    Session& session() const { return m_session; }
    const SetupPane& setup() const { return m_setup; }
    TaskBar& task() const { return *m_task; }
    DocumentView& view() const { return *m_view; }

private:
    Session& m_session;
    const SetupPane& m_setup;
    QComboBox* m_options;
    QPushButton* m_ask;
    QComboBox* m_answers;
    TaskBar* m_task;
    DocumentView* m_view;
};

} // namespace ulpscope::ui
