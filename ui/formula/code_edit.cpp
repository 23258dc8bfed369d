#include "ui/formula/code_edit.h"

#include "core/math/formula/vocabulary.h"
#include "ui/formula/highlighter.h"
#include "ui/widgets/look.h"
#include "ui/widgets/text.h"
#include "ui/widgets/theme.h"

#include <QAbstractItemView>
#include <QCompleter>
#include <QScrollBar>
#include <QStandardItemModel>
#include <QTextBlock>

namespace ulpscope::ui {
namespace {

constexpr int nameRole = Qt::UserRole;

} // namespace

CodeEdit::CodeEdit() : m_completer(new QCompleter(this))
{
    setFont(codeFont());
    setTabChangesFocus(true);
    auto* highlighter = new Highlighter(document());
    whenThemeChanges(*this, [this, highlighter] {
        const QSignalBlocker quiet(this); // The text has not changed.
        highlighter->rehighlight();
    });
    m_completer->setWidget(this);
    m_completer->setCompletionRole(nameRole);
    m_completer->setCaseSensitivity(Qt::CaseInsensitive);
    setOffersCuda(false);
    connect(m_completer, qOverload<const QString&>(&QCompleter::activated), this, &CodeEdit::complete);
}

void CodeEdit::setOffersCuda(bool offers)
{
    auto* names = new QStandardItemModel(m_completer);
    for (const KnownName& known : vocabulary()) {
        if (offers || !known.hint.starts_with("CUDA")) {
            auto* item = new QStandardItem(
                qt(known.hint.starts_with(known.name + "(") ? known.hint : known.name + "  " + known.hint));
            item->setData(qt(known.kind == KnownName::Kind::Function ? known.name + "(" : known.name), nameRole);
            names->appendRow(item);
        }
    }
    m_completer->setModel(names);
}

QTextCursor CodeEdit::nameSoFar() const
{
    QTextCursor cursor = textCursor();
    const QString line = cursor.block().text();
    int begin = cursor.positionInBlock();
    while (begin > 0 && (line[begin - 1].isLetterOrNumber() || line[begin - 1] == '_')) {
        --begin;
    }
    cursor.clearSelection();
    cursor.setPosition(cursor.block().position() + begin, QTextCursor::KeepAnchor);
    return cursor;
}

void CodeEdit::offerCompletions(qsizetype fewestLetters)
{
    const QString start = nameSoFar().selectedText();
    QAbstractItemView* popup = m_completer->popup();
    m_completer->setCompletionPrefix(start);
    if (start.size() < fewestLetters || m_completer->completionCount() == 0 ||
        m_completer->currentCompletion() == start) {
        popup->hide();
        return;
    }
    popup->setFont(font());
    QRect place = cursorRect();
    place.setWidth(popup->sizeHintForColumn(0) + 2 * popup->verticalScrollBar()->sizeHint().width());
    m_completer->complete(place);
    popup->setCurrentIndex(m_completer->completionModel()->index(0, 0));
}

void CodeEdit::complete(const QString& name)
{
    QTextCursor cursor = nameSoFar();
    const bool isOpened = document()->characterAt(cursor.selectionEnd()) == '(';
    cursor.insertText(isOpened && name.endsWith('(') ? name.chopped(1) : name);
    setTextCursor(cursor);
}

void CodeEdit::keyPressEvent(QKeyEvent* event)
{
    const bool isEnter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    const bool withControl = event->modifiers().testFlag(Qt::ControlModifier);
    if (isEnter && withControl) {
        m_completer->popup()->hide();
        Q_EMIT submitted();
    } else if (m_completer->popup()->isVisible() &&
               (isEnter || event->key() == Qt::Key_Tab || event->key() == Qt::Key_Escape)) {
        event->ignore(); // The completer takes these.
    } else if (event->key() == Qt::Key_Space && withControl) {
        offerCompletions(0);
    } else {
        QPlainTextEdit::keyPressEvent(event);
        const bool isTyping =
            !isReadOnly() && !withControl && !event->text().isEmpty() && event->text().front().isPrint();
        if (isTyping || m_completer->popup()->isVisible()) {
            offerCompletions(2);
        }
    }
}

bool CodeEdit::focusNextPrevChild(bool next)
{
    return !m_completer->popup()->isVisible() && QPlainTextEdit::focusNextPrevChild(next);
}

} // namespace ulpscope::ui
