#include "ui/save_questions.h"

#include "ui/file_menu.h"

#include <QCheckBox>
#include <QMessageBox>

namespace ulpscope::ui {

SaveQuestions::SaveQuestions(Session& session, Explorer& explorer, FileMenu& files, QWidget& window)
    : QObject(&window), m_session(session), m_explorer(explorer), m_files(files), m_window(window)
{
}

void SaveQuestions::beforeMeasuring(const Step& step)
{
    if (!m_asksBeforeMeasuring || !m_session.hasUnsavedRun()) {
        step();
        return;
    }
    QMessageBox* box =
        question(tr("Replace the run?"), tr("Measuring replaces the run on show, which has not been saved."),
                 tr("&Replace it"), step);
    box->setCheckBox(new QCheckBox(tr("Do not ask again until the next start")));
    connect(box, &QMessageBox::buttonClicked, this, [this, box](QAbstractButton* button) {
        m_asksBeforeMeasuring = box->standardButton(button) == QMessageBox::Cancel || !box->checkBox()->isChecked();
    });
    box->open();
}

void SaveQuestions::beforeOpening(const Step& step)
{
    if (m_session.hasUnrecordedAnswers()) {
        question(tr("Open another run?"), tr("The run on show has answers that have not been saved."),
                 tr("&Open anyway"), step)
            ->open();
    } else {
        step();
    }
}

bool SaveQuestions::mayQuit()
{
    if (m_isQuitAgreed || !m_session.hasUnrecordedAnswers()) {
        return true;
    }
    question(tr("Quit?"), tr("The run on show has answers that have not been saved."), tr("&Quit anyway"), [this] {
        m_isQuitAgreed = true;
        m_window.close();
    })->open();
    return false;
}

QMessageBox* SaveQuestions::question(const QString& title, const QString& text, const QString& discard,
                                     const Step& step)
{
    auto* box = new QMessageBox(QMessageBox::Question, title, text,
                                QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &m_window);
    box->setObjectName("unsavedRun");
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->button(QMessageBox::Save)->setText(tr("&Save first…"));
    box->button(QMessageBox::Discard)->setText(discard);
    connect(box->button(QMessageBox::Discard), &QAbstractButton::clicked, this, step);
    connect(box->button(QMessageBox::Save), &QAbstractButton::clicked, this, [this, step] {
        if (m_session.canGoBack()) {
            m_explorer.goBack();
        }
        m_files.saveRunThen(step);
    });
    return box;
}

} // namespace ulpscope::ui
