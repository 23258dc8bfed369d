#include "ui/widgets/document.h"

#include "ui/widgets/document_html.h"
#include "ui/widgets/text.h"

#include <QApplication>
#include <QClipboard>
#include <QScrollBar>
#include <QToolTip>

namespace ulpscope::ui {

void Document::lineToCopy(const std::string& label, const std::string& line)
{
    const auto copy = [line] {
        QApplication::clipboard()->setText(qt(line));
        QToolTip::showText(QCursor::pos(), QApplication::translate("Document", "Copied."));
    };
    paragraph({{label}, {line, Face::Code}, {"Copy", Face::Text, copy}});
}

DocumentView::DocumentView(const QString& name)
{
    setObjectName(name);
    setOpenLinks(false);
    document()->setDocumentMargin(8);
    connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) {
        // A copy, since the action may replace the document.
        const Document::Action action = m_actions.at(link.fragment().toUInt());
        action();
    });
}

void DocumentView::display(Document document, bool keepsPlace)
{
    const int place = verticalScrollBar()->value();
    m_document = std::move(document);
    m_actions.clear();
    const HtmlSetting setting{.medium = Medium::Window,
                              .ground = palette().base().color(),
                              .ink = palette().text().color(),
                              .links = &m_actions};
    setHtml(richTextStyle(setting, QFontInfo(font()).pixelSize()) + htmlOf(m_document, setting));
    verticalScrollBar()->setValue(keepsPlace ? place : 0);
}

void DocumentView::changeEvent(QEvent* event)
{
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::PaletteChange && !m_document.blocks().empty()) {
        display(m_document, true);
    }
}

} // namespace ulpscope::ui
