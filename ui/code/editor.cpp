#include "ui/code/editor.h"

#include "core/math/formula/vocabulary.h"
#include "ui/widgets/look.h"
#include "ui/widgets/text.h"
#include "ui/widgets/theme.h"

#include <QApplication>
#include <QMimeData>
#include <Qsci/qsciapis.h>
#include <Qsci/qscicommandset.h>
#include <Qsci/qscilexercpp.h>
#include <Qsci/qscistyle.h>

namespace ulpscope::ui {
namespace {

constexpr int errorStyle = 100; // Above all that the lexer uses.

class KernelLexer : public QsciLexerCPP {
public:
    using QsciLexerCPP::QsciLexerCPP;

    const char* keywords(int set) const override
    {
        static const std::array<std::string, 2> lists = [] {
            std::array<std::string, 2> words{
                std::string(QsciLexerCPP().keywords(1)) +
                    " kernel __kernel global __global local __local constant __global__ __device__",
                ""};
            for (const KnownName& known : vocabulary()) {
                words[known.kind == KnownName::Kind::Type || known.kind == KnownName::Kind::Keyword ? 0 : 1] +=
                    " " + known.name;
            }
            return words;
        }();
        return set == 1 || set == 2 ? lists[set - 1].c_str() : nullptr;
    }
};

} // namespace

Editor::Editor(const QString& name, const QString& purpose) : m_errorIndicator(indicatorDefine(SquiggleIndicator))
{
    setObjectName(name);
    setAccessibleName(purpose);
    setUtf8(true);
    setEolMode(EolUnix);
    setFrameShape(QFrame::NoFrame);
    setLexer(new KernelLexer(this));
    setWrapMode(WrapWord);
    setWrapIndentMode(WrapIndentIndented);
    setAutoIndent(true);
    setTabWidth(4);
    setBraceMatching(SloppyBraceMatch);
    setMarginLineNumbers(0, true);
    setMarginWidth(1, 6);
    setAnnotationDisplay(AnnotationStandard);

    auto* names = new QsciAPIs(lexer());
    for (const KnownName& known : vocabulary()) {
        names->add(qt(known.kind == KnownName::Kind::Function && known.hint.starts_with(known.name) ? known.hint
                                                                                                    : known.name));
    }
    names->prepare();
    // Only on request: a list that opened by itself would turn Enter into a completion of an input's name.
    addAction(tr("Complete"), Qt::CTRL | Qt::Key_Space, this, &QsciScintilla::autoCompleteFromAPIs)
        ->setShortcutContext(Qt::WidgetShortcut);
    // These keys belong to the window.
    for (const QKeyCombination key :
         {Qt::CTRL | Qt::Key_T, Qt::CTRL | Qt::Key_L, QKeyCombination(Qt::Key_Tab), Qt::SHIFT | Qt::Key_Tab}) {
        if (QsciCommand* command = standardCommands()->boundTo(key.toCombined())) {
            command->setKey(0);
        }
    }
    whenThemeChanges(*this, [this] { restyle(); });
    restyle();
}

void Editor::restyle()
{
    const QColor ground = QApplication::palette().base().color();
    const QColor ink = QApplication::palette().text().color();
    const QColor quiet = blend(ground, ink, 0.55);
    lexer()->setDefaultPaper(ground);
    lexer()->setDefaultColor(ink);
    lexer()->setDefaultFont(codeFont());
    lexer()->setPaper(ground);
    lexer()->setColor(ink);
    lexer()->setFont(codeFont());
    for (const auto& [style, colour] : {std::pair<int, QColor>{QsciLexerCPP::Keyword, colours::green},
                                        {QsciLexerCPP::KeywordSet2, sideColour(0, ground)},
                                        {QsciLexerCPP::Number, colours::vermilion},
                                        {QsciLexerCPP::PreProcessor, colours::purple},
                                        {QsciLexerCPP::Comment, quiet},
                                        {QsciLexerCPP::CommentLine, quiet}}) {
        lexer()->setColor(blend(colour, ink, 0.15), style);
    }
    SendScintilla(SCI_STYLESETBACK, STYLE_DEFAULT, ground);
    SendScintilla(SCI_STYLESETBACK, errorStyle, blend(ground, colours::vermilion, 0.15));
    SendScintilla(SCI_STYLESETFORE, errorStyle, blend(colours::vermilion, ink, 0.3));
    setCaretForegroundColor(ink);
    setMatchedBraceBackgroundColor(blend(ground, colours::orange, 0.3));
    setMatchedBraceForegroundColor(ink);
    setUnmatchedBraceBackgroundColor(ground);
    setMarginsBackgroundColor(ground);
    setMarginsForegroundColor(quiet);
    setMarginsFont(codeFont());
    setMarginWidth(0, "9999");
    setIndicatorForegroundColor(colours::vermilion, m_errorIndicator);
}

void Editor::replaceCode(const std::string& code)
{
    replaceSpan({0, static_cast<std::size_t>(length())}, code);
}

void Editor::replaceSpan(SourceSpan span, const std::string& replacement)
{
    SendScintilla(SCI_SETTARGETRANGE, span.begin, static_cast<long>(span.end));
    SendScintilla(SCI_REPLACETARGET, replacement.size(), replacement.c_str());
}

void Editor::markError(SourceSpan span, const QString& message)
{
    // Where something is missing, the character before the gap bears the mark.
    const std::size_t begin = span.begin == span.end && span.begin > 0 ? span.begin - 1 : span.begin;
    SendScintilla(SCI_SETINDICATORCURRENT, m_errorIndicator);
    SendScintilla(SCI_INDICATORFILLRANGE, begin, static_cast<long>(std::max(span.end, begin + 1) - begin));

    // Scintilla does not wrap an annotation.
    QStringList lines{""};
    for (const QString& word : message.split(' ')) {
        if (fontMetrics().horizontalAdvance(lines.back() + word) * 1.25 > viewport()->width() - marginWidth(0)) {
            lines << "";
        }
        lines.back() += word + " ";
    }
    annotate(static_cast<int>(SendScintilla(SCI_LINEFROMPOSITION, begin)), lines.join('\n').trimmed(), errorStyle);
}

void Editor::clearError()
{
    SendScintilla(SCI_SETINDICATORCURRENT, m_errorIndicator);
    SendScintilla(SCI_INDICATORCLEARRANGE, 0, length());
    clearAnnotations();
}

void Editor::dragEnterEvent(QDragEnterEvent* event)
{
    if (event->mimeData()->hasUrls()) {
        event->ignore(); // The window opens files.
    } else {
        QsciScintilla::dragEnterEvent(event);
    }
}

} // namespace ulpscope::ui
