#include "ui/window/status_line.h"

#include "core/basics/base/text.h"
#include "core/results/summary/wording.h"
#include "ui/widgets/look.h"
#include "ui/widgets/text.h"

#include <QLabel>
#include <QProgressBar>
#include <QPushButton>

namespace ulpscope::ui {

StatusLine::StatusLine(Session& session)
    : m_text(plainLabel()), m_timeLeft(plainLabel()), m_bar(new QProgressBar), m_cancel(new QPushButton(tr("Cancel")))
{
    setSizeGripEnabled(false);
    setFixedHeight(m_cancel->sizeHint().height() + 2);
    m_text->setObjectName("status");
    m_text->setIndent(4);
    m_text->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_bar->setAccessibleName(tr("Progress of the run"));
    m_bar->setRange(0, 1000);
    m_bar->setFixedSize(220, fontMetrics().height() + 2);
    m_cancel->setObjectName("cancel");
    m_cancel->setToolTip(tr("Stops measuring, and keeps what has been measured."));
    addWidget(m_text, 1);

    const std::array<QWidget*, 3> whileMeasuring{m_timeLeft, m_bar, m_cancel};
    for (QWidget* widget : whileMeasuring) {
        addPermanentWidget(widget);
        widget->hide();
    }
    connect(&session, &Session::measuringChanged, this, [this, &session, whileMeasuring] {
        for (QWidget* widget : whileMeasuring) {
            widget->setVisible(session.isMeasuring());
        }
        m_cancel->setEnabled(true);
        m_bar->setValue(0);
        m_timeLeft->clear();
        m_text->setText(session.isMeasuring() ? tr("Starting the drivers…") : QString());
    });
    connect(m_cancel, &QPushButton::clicked, this, [this, &session] {
        m_cancel->setEnabled(false);
        session.cancel();
    });
    connect(&session, &Session::progressed, this, &StatusLine::showProgress);
    connect(&session, &Session::remarked, m_text, &QLabel::setText);
    connect(&session, &Session::failed, m_text, &QLabel::setText);
}

void StatusLine::showProgress(const Progress& progress)
{
    m_text->setText(tr("Measuring %1").arg(qt(progress.activity)));
    m_bar->setValue(qRound(progress.fraction * m_bar->maximum()));
    const QString cells =
        tr("%1 of %2").arg(qt(withThousands(progress.cellsDone)), qt(counted(progress.cellsInAll, "cell")));
    m_timeLeft->setText(progress.timeLeft ? tr("%1, about %2 left").arg(cells, qt(durationText(*progress.timeLeft)))
                                          : cells);
}

} // namespace ulpscope::ui
