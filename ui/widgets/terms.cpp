#include "ui/widgets/terms.h"

#include "core/results/summary/glossary.h"
#include "ui/widgets/text.h"

#include <QHelpEvent>
#include <QLabel>
#include <QTextBlock>
#include <QTextEdit>
#include <QToolTip>

#include <ranges>
#include <set>

namespace ulpscope::ui {
namespace {

QString paragraphOf(const Term& term)
{
    return "<p><b>" + escaped(term.name) + "</b>: " + escaped(term.meaning) + "</p>";
}

/// Makes a widget's tool tip only when one is asked for.
class ToolTipSource : public QObject {
public:
    ToolTipSource(QWidget& widget, std::function<QString(QPoint)> textAt)
        : QObject(&widget), m_textAt(std::move(textAt))
    {
        widget.installEventFilter(this);
    }

private:
    bool eventFilter(QObject* watched, QEvent* event) override
    {
        if (event->type() != QEvent::ToolTip) {
            return false;
        }
        const auto* help = static_cast<QHelpEvent*>(event);
        QToolTip::showText(help->globalPos(), m_textAt(help->pos()), static_cast<QWidget*>(watched));
        return true;
    }

    std::function<QString(QPoint)> m_textAt;
};

/// The terms in a block, each with a cursor that selects it.
std::vector<std::pair<const Term*, QTextCursor>> termsOf(const QTextBlock& block)
{
    // Every term is in ASCII, and in Latin-1 a byte's place is its letter's.
    const std::string text = block.text().toLatin1().toStdString();
    std::vector<std::pair<const Term*, QTextCursor>> found;
    for (const Mention& mention : mentionsIn(text)) {
        QTextCursor cursor(block);
        cursor.setPosition(block.position() + static_cast<int>(mention.begin));
        cursor.setPosition(block.position() + static_cast<int>(mention.end), QTextCursor::KeepAnchor);
        found.emplace_back(mention.term, cursor);
    }
    return found;
}

void underlineTerms(QTextEdit& view)
{
    QTextCharFormat dotted;
    dotted.setUnderlineStyle(QTextCharFormat::DotLine);
    QList<QTextEdit::ExtraSelection> marks;
    std::set<const Term*> seen;
    for (QTextBlock block = view.document()->begin(); block.isValid(); block = block.next()) {
        for (const auto& [term, cursor] : termsOf(block)) {
            if (seen.insert(term).second) {
                marks.push_back({cursor, dotted});
            }
        }
    }
    view.setExtraSelections(marks);
}

} // namespace

QString termsToolTip(std::string_view text)
{
    constexpr std::size_t mostTerms = 6;
    const std::vector<const Term*> terms = termsIn(text);
    QString html;
    for (const Term* term : terms | std::views::take(mostTerms)) {
        html += paragraphOf(*term);
    }
    return html;
}

QString explainedToolTip(std::string_view text)
{
    const QString terms = termsToolTip(text);
    return plainToolTip(text) + (terms.isEmpty() ? QString() : "<hr>" + terms);
}

QString meaningOf(std::string_view term)
{
    return paragraphOf(termNamed(term));
}

void explainTermsIn(QLabel& label)
{
    new ToolTipSource(label, [&label](QPoint) { return label.toolTip() + termsToolTip(label.text().toStdString()); });
}

void explainTermsIn(QTextEdit& view)
{
    QObject::connect(&view, &QTextEdit::textChanged, &view, [&view] { underlineTerms(view); });
    new ToolTipSource(*view.viewport(), [&view](QPoint point) {
        const QTextCursor pointed = view.cursorForPosition(point);
        for (const auto& [term, cursor] : termsOf(pointed.block())) {
            if (cursor.selectionStart() <= pointed.position() && pointed.position() <= cursor.selectionEnd()) {
                return paragraphOf(*term);
            }
        }
        return QString();
    });
}

} // namespace ulpscope::ui
