#include "ui/formula/highlighter.h"

#include "core/math/formula/parser.h"
#include "core/math/formula/vocabulary.h"
#include "ui/widgets/look.h"

#include <QGuiApplication>
#include <QPalette>
#include <QRegularExpression>
#include <QTextDocument>

namespace ulpscope::ui {
namespace {

enum BlockState : std::uint8_t { InCode, InComment };

QTextCharFormat inColour(const QColor& colour, QFont::Weight weight = QFont::Normal)
{
    QTextCharFormat format;
    format.setForeground(blend(colour, QGuiApplication::palette().text().color(), 0.2));
    format.setFontWeight(weight);
    return format;
}

QTextCharFormat formatOfName(const std::string& name)
{
    const auto known = std::ranges::lower_bound(vocabulary(), name, {}, &KnownName::name);
    if (known == vocabulary().end() || known->name != name) {
        return laneTypeNamed(name) ? inColour(colours::green, QFont::Bold) : QTextCharFormat();
    }
    switch (known->kind) {
    case KnownName::Kind::Function: return inColour(colours::blue);
    case KnownName::Kind::Constant: return inColour(colours::vermilion);
    default: return inColour(colours::green, QFont::Bold);
    }
}

} // namespace

/// The lexer refuses what is half typed, so this goes by patterns of its own.
void Highlighter::highlightBlock(const QString& text)
{
    static const QRegularExpression piece(
        R"((//.*|/\*.*?(?:\*/|(?<open>$)))|(\.?\d(?:[eEpP][-+]|[\w.])*)|([A-Za-z_]\w*))");
    enum Group : std::uint8_t { Comment = 1, Number = 3, Name = 4 };
    setCurrentBlockState(InCode);
    if (std::cmp_greater(document()->characterCount(), maxFormulaBytes)) {
        return;
    }
    const QString opening = previousBlockState() == InComment ? "/*" : "";
    for (const QRegularExpressionMatch& match : piece.globalMatch(opening + text)) {
        const auto begin = static_cast<int>(std::max<qsizetype>(match.capturedStart() - opening.size(), 0));
        const auto end = static_cast<int>(match.capturedEnd() - opening.size());
        setFormat(begin, end - begin,
                  match.hasCaptured(Comment)  ? inColour(Qt::gray)
                  : match.hasCaptured(Number) ? inColour(colours::vermilion)
                                              : formatOfName(match.captured(Name).toStdString()));
        if (match.hasCaptured("open")) {
            setCurrentBlockState(InComment);
        }
    }
}

} // namespace ulpscope::ui
