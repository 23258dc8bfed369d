#include "ui/support/document.h"

#include "ui/support/look.h"
#include "ui/support/text.h"

#include <QApplication>
#include <QClipboard>
#include <QScrollBar>
#include <QToolTip>

namespace ulpscope::ui {
namespace {

QString inkOnGround(double share)
{
    const QPalette palette = QApplication::palette();
    return blend(palette.base().color(), palette.text().color(), share).name();
}

QString groundOf(Document::Tone tone)
{
    static constexpr std::array tints{colours::sky, colours::green, colours::orange, colours::vermilion};
    if (tone == Document::Tone::Plain) {
        return {};
    }
    const QColor tint = tints[static_cast<std::size_t>(tone) - 1];
    return " bgcolor='" + blend(QApplication::palette().base().color(), tint, 0.16).name() + "'";
}

} // namespace

QString Document::htmlOf(const Field& field)
{
    constexpr qsizetype longest = 4000; // A formula may have 64 KB, and a build log more.
    const QString text = shortened(qt(field.text), longest).toHtmlEscaped().replace('\n', "<br>");
    if (field.action) {
        m_actions.push_back(field.action);
        return QString("<a href='#%1'>").arg(m_actions.size() - 1) + text + "</a>";
    }
    constexpr std::array classes{"text", "bold", "quiet", "number", "code"};
    return QString("<span class='%1'>").arg(classes[static_cast<std::size_t>(field.face)]) + text + "</span>";
}

void Document::banner(Tone tone, const Fields& paragraphs)
{
    QString html;
    for (const Field& field : paragraphs) {
        html += field.text.empty() ? QString() : "<p class='large'>" + htmlOf(field) + "</p>";
    }
    m_html +=
        "<table width='100%' cellpadding=6 cellspacing=0><tr><td" + groundOf(tone) + ">" + html + "</td></tr></table>";
}

void Document::heading(const std::string& text)
{
    m_html += "<p class='heading'>" + htmlOf({text}) + "</p>";
}

void Document::paragraph(const Fields& fields)
{
    m_html += "<p>";
    for (const Field& field : fields) {
        m_html += htmlOf(field) + " ";
    }
    m_html += "</p>";
}

void Document::lineToCopy(const std::string& label, const std::string& line)
{
    const auto copy = [line] {
        QApplication::clipboard()->setText(qt(line));
        QToolTip::showText(QCursor::pos(), QApplication::translate("Document", "Copied."));
    };
    paragraph({{label}, {line, Face::Code}, {"Copy", Face::Text, copy}});
}

void Document::table(const std::vector<std::string>& headings, const std::vector<TableRow>& rows)
{
    m_html += "<table cellspacing=0 class='grid'><tr>";
    for (const std::string& heading : headings) {
        m_html += "<td class='top'>" + htmlOf({heading, Face::Quiet}) + "</td>";
    }
    for (const TableRow& row : rows) {
        m_html += "</tr><tr" + groundOf(row.tone) + ">";
        for (std::size_t column = 0; column < headings.size(); ++column) {
            // After an empty last field, Qt would drop the margin of what follows.
            const bool isEmpty = column >= row.fields.size() || row.fields[column].text.empty();
            m_html += "<td class='field'>" + (isEmpty ? "&nbsp;" : htmlOf(row.fields[column])) + "</td>";
        }
    }
    m_html += "</tr></table>";
}

DocumentView::DocumentView(const QString& name)
{
    setObjectName(name);
    setOpenLinks(false);
    document()->setDocumentMargin(8);
    connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) {
        // A copy, since the action may replace the document.
        const Document::Action action = m_document.m_actions.at(link.fragment().toUInt());
        action();
    });
}

void DocumentView::display(Document document, bool keepsPlace)
{
    const int place = verticalScrollBar()->value();
    m_document = std::move(document);
    setHtml(QString("<style>p { margin-top: 3px; margin-bottom: 3px } .large { font-size: %1pt } "
                    ".heading { font-weight: bold; margin-top: 12px } .bold { font-weight: bold } .quiet { color: %2 } "
                    ".number { white-space: pre } .code { font-family: '%3', monospace } "
                    ".grid { border-collapse: collapse } .top, .field { padding: 2px 14px 2px 4px } "
                    ".top { border-bottom: 1px solid %4 }</style>")
                .arg(QFontInfo(font()).pointSizeF() * 1.15)
                .arg(inkOnGround(0.68), codeFont().family(), inkOnGround(0.25)) +
            m_document.m_html);
    verticalScrollBar()->setValue(keepsPlace ? place : 0);
}

} // namespace ulpscope::ui
