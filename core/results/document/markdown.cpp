#include "core/results/document/document.h"

#include <QRegularExpression>
#include <QStringList>

namespace ulpscope {
namespace {

QString oneLine(const std::string& text)
{
    static const QRegularExpression breaks(R"(\s*\R\s*)");
    constexpr qsizetype longest = 4000;
    return QString::fromStdString(text).left(longest).replace(breaks, " ").trimmed();
}

QString plainText(const std::string& text)
{
    // An underscore inside a word, as in convert_char, starts no emphasis.
    static const QRegularExpression markup(R"(([\\`*\[\]|~$#]|(?<![[:alnum:]])_|_(?![[:alnum:]])|:(?=//)))");
    static const QRegularExpression listMarker(R"(^(\d*)([-+=.)])(?=[-=\s]|$))");
    return oneLine(text)
        .replace(markup, R"(\\1)")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(listMarker, R"(\1\\2)");
}

/// Longer than any row of backticks in the text.
QString fenceFor(const QString& text, QString fence)
{
    while (text.contains(fence)) {
        fence += '`';
    }
    return fence;
}

QString markdownOf(const Document::Field& field, bool isInTable = false)
{
    const QString line = oneLine(field.text);
    if (field.link || line.isEmpty()) {
        return {};
    }
    // Readers disagree on a bar in a table's code.
    if (field.face == Document::Face::Code && !(isInTable && line.contains('|'))) {
        const QString fence = fenceFor(line, "`");
        return fence.size() == 1 ? fence + line + fence : fence + " " + line + " " + fence;
    }
    return field.face == Document::Face::Bold ? "**" + plainText(field.text) + "**" : plainText(field.text);
}

QString joined(const Document::Fields& fields, const QString& separator)
{
    QStringList parts;
    for (const Document::Field& field : fields) {
        parts << markdownOf(field);
    }
    parts.removeAll("");
    return parts.join(separator);
}

struct MarkdownWriter {
    QString operator()(const Document::Banner& banner) const { return "- " + joined(banner.paragraphs, " "); }
    QString operator()(const Document::Paragraph& paragraph) const { return joined(paragraph.fields, " "); }
    QString operator()(const Document::Figure&) const { return {}; }

    QString operator()(const Document::Heading& heading) const
    {
        return QString(static_cast<int>(heading.level) + 1, '#') + " " + plainText(heading.text);
    }

    QString operator()(const Document::Listing& listing) const
    {
        const QString fence = fenceFor(QString::fromStdString(listing.text), "```");
        return fence + "\n" + QString::fromStdString(listing.text) + "\n" + fence;
    }

    QString operator()(const Document::Grid& whole) const
    {
        const Document::Grid grid = whole.withoutLinks();
        QString text = "|";
        for (const std::string& heading : grid.headings) {
            text += " " + plainText(heading) + " |";
        }
        text += "\n|" + QString("---|").repeated(std::ssize(grid.headings));
        for (const Document::TableRow& row : grid.rows) {
            text += "\n|";
            for (const Document::Field& field : row.fields) {
                text += " " + markdownOf(field, true) + " |";
            }
        }
        return text;
    }
};

} // namespace

std::string markdownOf(const Document& document)
{
    QStringList blocks;
    for (const Document::Block& block : document.blocks()) {
        blocks << std::visit(MarkdownWriter(), block);
    }
    blocks.removeAll("");
    return (blocks.join("\n\n") + "\n").toStdString();
}

} // namespace ulpscope
