#include "ui/widgets/task_bar.h"

#include "ui/widgets/look.h"
#include "ui/widgets/text.h"

#include <QBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>

namespace ulpscope::ui {

TaskBar::TaskBar(const QString& name)
    : m_text(noteLabel()),
      m_bar(new QProgressBar),
      m_cancel(new QPushButton(tr("Cancel"))),
      m_job(std::bind_front(&TaskBar::complain, this))
{
    m_text->setObjectName(name + "Status");
    m_text->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_bar->setFixedSize(120, fontMetrics().height());
    m_bar->setTextVisible(false);
    m_bar->setAccessibleName(tr("Progress"));
    m_cancel->setObjectName(name + "Cancel");
    QBoxLayout* layout = sideBySide({m_text, m_bar, m_cancel});
    layout->setStretchFactor(m_text, 1);
    setLayout(layout);
    connect(m_cancel, &QPushButton::clicked, this, [this] {
        m_job.drop();
        say(tr("Cancelled."));
    });
    say({});
}

void TaskBar::showProgress(const QString& activity, double fraction)
{
    m_text->setText(activity);
    m_bar->setMaximum(1000);
    m_bar->setValue(qRound(fraction * m_bar->maximum()));
}

void TaskBar::say(const QString& remark)
{
    constexpr qsizetype longest = 400;
    m_text->setText(shortened(remark, longest));
    setAlarming(*m_text, false);
    m_bar->setMaximum(0);
    m_bar->setVisible(isBusy());
    m_cancel->setVisible(isBusy());
}

void TaskBar::complain(const QString& problem)
{
    say(problem);
    setAlarming(*m_text, true);
}

} // namespace ulpscope::ui
