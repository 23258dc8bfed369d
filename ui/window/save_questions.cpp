#include "ui/window/save_questions.h"

#include "ui/window/file_menu.h"

#include <QMessageBox>

namespace ulpscope::ui {

SaveQuestions::SaveQuestions(Session& session, Explorer& explorer, FileMenu& files, QWidget& window)
    : QObject(&window), m_session(session), m_explorer(explorer), m_files(files), m_window(window)
{
}

void SaveQuestions::beforeReplacing(const Step& step)
{
    if (m_session.hasUnsavedRun()) {
        ask(tr("Replace the run?"), tr("&Replace it"), step);
    } else {
        step();
    }
}

bool SaveQuestions::mayQuit()
{
    if (m_isQuitAgreed || !m_session.hasUnsavedRun()) {
        return true;
    }
    ask(tr("Quit?"), tr("&Quit anyway"), [this] {
        m_isQuitAgreed = true;
        m_window.close();
    });
    return false;
}

void SaveQuestions::ask(const QString& title, const QString& discard, const Step& step)
{
    auto* box =
        new QMessageBox(QMessageBox::Question, title, tr("The current run has results that have not been saved."),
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
    box->open();
}

} // namespace ulpscope::ui
