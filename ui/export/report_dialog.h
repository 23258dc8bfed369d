#pragma once

#include "ui/export/report.h"
#include "ui/state/latest_job.h"

#include <QDialog>

class QComboBox;
class QDialogButtonBox;
class QLabel;
class QLineEdit;

namespace ulpscope::ui {

/// Asks where and how to write a report, and writes it. It remembers the choices, and stays open to show a failure.
class ReportDialog : public QDialog {
public:
    /// `written` gets the path.
    ReportDialog(QWidget& parent, ReportSubject subject, std::function<void(const QString&)> written);

    void accept() override;

private:
    QString path() const;
    void suitFormat();
    void browse();
    void write();
    void say(const QString& message, bool hasFailed);

    ReportSubject m_subject;
    std::function<void(const QString&)> m_written;
    QComboBox* m_format;
    QComboBox* m_paper;
    QComboBox* m_size;
    QLineEdit* m_path;
    QLabel* m_note;
    QDialogButtonBox* m_buttons;
    QString m_mayReplace; ///< The file that the user agreed to lose.
    LatestJob m_writing;
};

/// Opens that dialog, and returns at once.
void askForReport(QWidget& parent, ReportSubject subject, std::function<void(const QString&)> written);

} // namespace ulpscope::ui
