#include "ui/window/unfinished_bar.h"

#include "core/basics/base/text.h"
#include "core/records/run/resumption.h"
#include "ui/widgets/look.h"
#include "ui/widgets/text.h"
#include "ui/widgets/theme.h"

#include <QAction>
#include <QApplication>
#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace ulpscope::ui {
namespace {

struct Remainder {
    QString sentence; ///< Empty if the run is finished.
    bool canResume = false;
};

Remainder remainderOf(const Run& run, const std::optional<Inventory>& inventory)
{
    const std::size_t left = cellsLeft(run).size();
    if (left == 0) {
        return {};
    }
    const std::size_t all = run.plan.cells().size();
    const QString sentence = UnfinishedBar::tr("This run is unfinished: it has %1 of its %2.")
                                 .arg(qt(withThousands(all - left)), qt(counted(all, "cell")));
    if (!inventory) {
        return {sentence};
    }
    const Resumption rest = resumptionOf(run, inventory->devices);
    return {sentence + " " + qt(join(rest.obstacles, " ")), !rest.plan.only->empty()};
}

} // namespace

UnfinishedBar::UnfinishedBar(Session& session)
    : m_session(session),
      m_text(plainLabel()),
      m_resume(new QAction(tr("&Resume"), this)),
      m_counting(std::bind_front(&Session::failed, &session))
{
    setAutoFillBackground(true);
    m_text->setObjectName("unfinished");
    m_text->setWordWrap(true);
    QPushButton* button = namedButton("resume", tr("Resume"), tr("Measures only the cells that are left (F6)."));
    button->setFont(bold(font()));
    QBoxLayout* layout = sideBySide({m_text, button});
    layout->setContentsMargins(8, 3, 6, 3);
    layout->setStretchFactor(m_text, 1);
    setLayout(layout);

    m_resume->setShortcut(Qt::Key_F6);
    connect(m_resume, &QAction::triggered, &session, &Session::resume);
    connect(m_resume, &QAction::enabledChanged, button, &QWidget::setEnabled);
    connect(button, &QPushButton::clicked, m_resume, &QAction::trigger);
    connect(&session, &Session::measuringChanged, this, &UnfinishedBar::review);
    connect(&session, &Session::inventoryChanged, this, &UnfinishedBar::review);
    whenThemeChanges(*this, [this] { tint(); });
    tint();
    review();
}

void UnfinishedBar::review()
{
    m_resume->setEnabled(false);
    if (m_session.isMeasuring() || m_session.run()->plan.probes.empty()) {
        m_counting.drop();
        hide();
        return;
    }
    m_counting.start([run = m_session.run(), inventory = m_session.inventory()](
                         const LatestJob::Context&) { return remainderOf(*run, inventory); },
                     [this](const Remainder& remainder) {
                         constexpr qsizetype longest = 400;
                         m_text->setText(shortened(remainder.sentence.trimmed(), longest));
                         m_resume->setEnabled(remainder.canResume);
                         setVisible(!remainder.sentence.isEmpty());
                     });
}

void UnfinishedBar::tint()
{
    QPalette tinted;
    tinted.setColor(QPalette::Window, blend(QApplication::palette().base().color(), colours::orange, 0.22));
    setPalette(tinted);
}

} // namespace ulpscope::ui
