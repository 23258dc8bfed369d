#pragma once

#include <QTextBrowser>

#include <functional>
#include <string>
#include <vector>

namespace ulpscope::ui {

/// A page of sentences and tables. It takes plain text only, so nothing from a formula, file or driver becomes markup.
class Document {
public:
    enum class Tone : std::uint8_t { Plain, Neutral, Good, Warning, Bad };
    enum class Face : std::uint8_t { Text, Bold, Quiet, Number, Code };
    using Action = std::function<void()>;

    struct Field {
        std::string text;
        Face face = Face::Text;
        Action action; ///< With one, the text is a link.
    };
    using Fields = std::vector<Field>;
    struct TableRow {
        Fields fields;
        Tone tone = Tone::Plain;
    };

    /// A tinted box with a paragraph for each field that is not empty.
    void banner(Tone tone, const Fields& paragraphs);
    void heading(const std::string& text);
    /// The fields follow one another, with spaces between.
    void paragraph(const Fields& fields);
    void note(const std::string& text) { paragraph({{text, Face::Quiet}}); }
    void lineToCopy(const std::string& label, const std::string& line);
    void table(const std::vector<std::string>& headings, const std::vector<TableRow>& rows);

private:
    friend class DocumentView;

    QString htmlOf(const Field& field);

    QString m_html;
    std::vector<Action> m_actions;
};

/// Shows a document, and does what its links say.
class DocumentView : public QTextBrowser {
public:
    explicit DocumentView(const QString& name);

    void display(Document document, bool keepsPlace = false);

private:
    Document m_document;
};

} // namespace ulpscope::ui
