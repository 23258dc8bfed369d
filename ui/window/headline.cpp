#include "ui/window/headline.h"

#include "core/results/chart/chart_words.h"
#include "ui/widgets/look.h"
#include "ui/widgets/terms.h"
#include "ui/widgets/text.h"
#include "ui/widgets/theme.h"

#include <QApplication>
#include <QBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QPushButton>

#include <ranges>

namespace ulpscope::ui {
namespace {

std::pair<QString, QColor> emblemOf(Finding::Severity severity)
{
    switch (severity) {
    case Finding::Severity::Fault: return {"✖", colours::vermilion};
    case Finding::Severity::Warning: return {"▲", colours::orange};
    default: return {"✓", colours::green};
    }
}

} // namespace

QString headlineOf(const Session& session)
{
    const bool hasCells = !session.run()->cells.empty();
    return hasCells && !session.findings().empty() ? qt(session.findings().front().sentence)
           : session.isMeasuring()
               ? Headline::tr("Building the first kernels. Findings appear here as results come in.")
           : hasCells ? Headline::tr("Reading the run…")
           : answerCount(*session.run()) > 0
               ? Headline::tr("This run has no cells. Its answers are under Explain, Advise and Drift.")
           : !session.inventory() ? Headline::tr("Looking for OpenCL devices…")
                                  : Headline::tr("Nothing has been measured yet.");
}

Headline::Headline(Session& session, Explorer& explorer)
    : m_session(session),
      m_explorer(explorer),
      m_symbol(plainLabel()),
      m_sentence(plainLabel()),
      m_match(headingLabel({})),
      m_back(new QPushButton(tr("← Back"))),
      m_show(new QPushButton(tr("Show"))),
      m_more(new QPushButton)
{
    setAutoFillBackground(true);
    const QFont large = enlarged(font(), 1.15);
    m_symbol->setFont(bold(large));
    m_sentence->setObjectName("headline");
    m_sentence->setFont(large);
    m_sentence->setWordWrap(true);
    m_sentence->setMinimumHeight(2 * QFontMetrics(large).height());
    m_sentence->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_match->setObjectName("match");
    m_match->setWordWrap(true);
    m_match->setTextInteractionFlags(Qt::TextSelectableByMouse);
    explainTermsIn(*m_sentence);
    explainTermsIn(*m_match);
    m_back->setObjectName("back");
    m_back->setToolTip(tr("Returns to the run that you came from (Alt+Left)."));
    m_back->setShortcut(QKeySequence::Back);
    m_show->setToolTip(tr("Charts the cells that show this."));
    m_more->setMenu(new QMenu(this));
    m_more->menu()->setToolTipsVisible(true);

    QBoxLayout* layout = sideBySide({m_back, m_symbol, m_sentence, m_show, m_more});
    layout->setStretchFactor(m_sentence, 1);
    auto* lines = new QVBoxLayout(this);
    lines->setContentsMargins(8, 3, 6, 3);
    lines->setSpacing(1);
    lines->addLayout(layout);
    lines->addWidget(m_match);

    connect(m_back, &QPushButton::clicked, &explorer, &Explorer::goBack);
    connect(m_show, &QPushButton::clicked, this, [this] { m_explorer.showFinding(m_session.findings().front()); });
    connect(m_more->menu(), &QMenu::aboutToShow, this, &Headline::listFindings);
    for (const auto signal : {&Session::findingsChanged, &Session::runReplaced, &Session::inventoryChanged}) {
        connect(&session, signal, this, &Headline::refresh);
    }
    connect(&explorer, &Explorer::selectionChanged, this, &Headline::refresh);
    connect(&session, &Session::runAmended, this, &Headline::refresh);
    whenThemeChanges(*this, [this] { refresh(); });
    refresh();
}

void Headline::refresh()
{
    constexpr qsizetype longestSentence = 330;
    const std::vector<Finding>& findings = m_session.findings();
    const bool hasNews = !findings.empty() && !m_session.run()->cells.empty();
    const bool showsCells = hasNews && !findings.front().cells.empty();
    const auto [symbol, colour] = showsCells ? emblemOf(findings.front().severity) : std::pair(QString(), colours::sky);
    m_symbol->setText(symbol);
    const QString sentence = headlineOf(m_session);
    m_sentence->setToolTip(sentence.size() > longestSentence ? plainToolTip(sentence.toStdString()) : QString());
    m_sentence->setText(shortened(sentence, longestSentence));
    QPalette tinted;
    tinted.setColor(QPalette::Window, blend(QApplication::palette().base().color(), colour, 0.16));
    setPalette(tinted);
    m_match->setText(qt(matchWords(*m_session.run(), m_explorer.selection())));
    m_match->setVisible(!m_match->text().isEmpty());
    m_back->setVisible(m_session.canGoBack());
    m_show->setVisible(showsCells);
    m_more->setVisible(findings.size() > 1);
    m_more->setText(tr("%1 more").arg(std::ssize(findings) - 1));
}

void Headline::listFindings()
{
    constexpr std::size_t mostListed = 40;
    QMenu* menu = m_more->menu();
    menu->clear();
    for (const Finding& finding : m_session.findings() | std::views::drop(1) | std::views::take(mostListed)) {
        const QString text = fontMetrics().elidedText(qt(finding.sentence).simplified(), Qt::ElideRight, width() - 100);
        QAction* action = menu->addAction(emblemOf(finding.severity).first + "  " + withoutMnemonic(text), this,
                                          [this, finding] { m_explorer.showFinding(finding); });
        action->setToolTip(explainedToolTip(finding.sentence));
    }
    if (m_session.findings().size() > mostListed + 1) {
        menu->addAction(tr("Tick “Only problems” to see the rest."))->setEnabled(false);
    }
}

} // namespace ulpscope::ui
