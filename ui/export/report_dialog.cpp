#include "ui/export/report_dialog.h"

#include "ui/export/chart_export.h"
#include "ui/state/places.h"
#include "ui/widgets/ask_for_path.h"
#include "ui/widgets/look.h"
#include "ui/widgets/text.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QDir>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QLocale>
#include <QPushButton>

namespace ulpscope::ui {
namespace {

constexpr std::array chartSizes{ReportChoices().chartSize, QSize(720, 440), QSize(960, 760), QSize(1200, 700)};

QComboBox* chooser(const QString& name, const QStringList& items, int usual = 0)
{
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->addItems(items);
    box->setCurrentIndex(std::clamp(settings().value("report/" + name, usual).toInt(), 0, box->count() - 1));
    return box;
}

} // namespace

ReportDialog::ReportDialog(QWidget& parent, ReportSubject subject, std::function<void(const QString&)> written)
    : QDialog(&parent),
      m_subject(std::move(subject)),
      m_written(std::move(written)),
      m_format(
          chooser("reportFormat", {tr("PDF, to print"), tr("HTML, as one file"), tr("Markdown, for a bug tracker")})),
      m_paper(chooser("reportPaper", {tr("A4"), tr("US Letter")},
                      QLocale().measurementSystem() == QLocale::ImperialUSSystem ? 1 : 0)),
      m_size(chooser("reportCharts", {tr("Usual"), tr("With larger words"), tr("Taller"), tr("With finer detail")})),
      m_path(new QLineEdit),
      m_note(noteLabel()),
      m_buttons(new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel)),
      m_writing([this](const QString& message) { say(message, true); })
{
    setWindowTitle(tr("Write a report"));
    m_path->setObjectName("reportPath");
    m_path->setAccessibleName(tr("File"));
    m_path->setMinimumWidth(48 * fontMetrics().averageCharWidth());
    const QDir folder(settings().value("report/folder", QDir::currentPath()).toString());
    m_path->setText(folder.filePath(QFileInfo(qt(m_subject.name)).completeBaseName() + ".pdf"));
    QPushButton* browseButton = namedButton("browseReport", tr("&Browse…"));
    browseButton->setAutoDefault(false);

    auto* form = new QFormLayout(this);
    for (const auto& [label, box] :
         {std::pair(tr("&Format"), m_format), {tr("&Paper"), m_paper}, {tr("C&harts"), m_size}}) {
        form->addRow(label, box);
        box->setAccessibleName(QString(label).remove('&'));
    }
    form->addRow(tr("File"), sideBySide({m_path, browseButton}));
    form->addRow(m_note);
    form->addRow(m_buttons);
    connect(m_format, &QComboBox::currentIndexChanged, this, &ReportDialog::suitFormat);
    connect(browseButton, &QPushButton::clicked, this, &ReportDialog::browse);
    connect(m_buttons, &QDialogButtonBox::accepted, this, &ReportDialog::accept);
    connect(m_buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::rejected, this, [this] { m_writing.drop(); });
    suitFormat();
}

QString ReportDialog::path() const
{
    const QString typed = m_path->text().trimmed();
    return reportFormatOf(typed) ? typed
                                 : typed + "." + qt(nameOf(static_cast<ReportFormat>(m_format->currentIndex())));
}

void ReportDialog::suitFormat()
{
    const auto format = static_cast<ReportFormat>(m_format->currentIndex());
    m_path->setText(path().section('.', 0, -2) + "." + qt(nameOf(format)));
    m_paper->setEnabled(format == ReportFormat::Pdf);
    m_size->setEnabled(format != ReportFormat::Markdown);
}

void ReportDialog::browse()
{
    askForPath(*this, windowTitle(), {QString("%1 (*.%2)").arg(m_format->currentText(), path().section('.', -1))},
               path(), [this](const QString& chosen) {
                   m_path->setText(chosen);
                   m_mayReplace = chosen;
               });
}

void ReportDialog::accept()
{
    if (QFileInfo::exists(path()) && std::exchange(m_mayReplace, path()) != path()) {
        say(tr("%1 exists. Save again to replace it.").arg(QFileInfo(path()).fileName()), true);
        return;
    }
    for (const QComboBox* box : {m_format, m_paper, m_size}) {
        settings().setValue("report/" + box->objectName(), box->currentIndex());
    }
    settings().setValue("report/folder", QFileInfo(path()).absolutePath());
    say(tr("Writing…"), false);
    write();
}

void ReportDialog::write()
{
    const ReportChoices choices{*reportFormatOf(path()), static_cast<Paper>(m_paper->currentIndex()),
                                chartSizes.at(m_size->currentIndex())};
    m_writing.start(
        [subject = m_subject, choices](const LatestJob::Context& job) { return reportOf(subject, choices, job.stop); },
        [this, choices, file = path()](const Document& report) {
            try {
                writeFile(file, renderReport(report, choices));
            } catch (const InputError& error) {
                say(qt(error.what()), true);
                return;
            }
            m_written(file);
            QDialog::accept();
        });
}

void ReportDialog::say(const QString& message, bool hasFailed)
{
    m_note->setText(message);
    setAlarming(*m_note, hasFailed);
    m_buttons->button(QDialogButtonBox::Save)->setEnabled(hasFailed);
}

void askForReport(QWidget& parent, ReportSubject subject, std::function<void(const QString&)> written)
{
    auto* dialog = new ReportDialog(parent, std::move(subject), std::move(written));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
}

} // namespace ulpscope::ui
