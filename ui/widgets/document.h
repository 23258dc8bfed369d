#pragma once

#include <QTextBrowser>

#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

namespace ulpscope {
struct Chart;
}

namespace ulpscope::ui {

/// A page of sentences and tables. It takes plain text only, so nothing from a formula, file or driver becomes markup.
class Document {
public:
    enum class Tone : std::uint8_t { Plain, Neutral, Good, Warning, Bad };
    enum class Face : std::uint8_t { Text, Bold, Quiet, Number, Code };
    enum class Level : std::uint8_t { Title, Section, Topic, Detail };
    using Action = std::function<void()>;

    struct Field {
        std::string text;
        Face face = Face::Text;
        Action action;           ///< With one, the text is a link, which a report leaves out.
        Tone tone = Tone::Plain; ///< In a table.
    };
    using Fields = std::vector<Field>;
    struct TableRow {
        Fields fields;
        Tone tone = Tone::Plain;
    };

    struct Banner {
        Tone tone;
        Fields paragraphs;
    };
    struct Heading {
        Level level;
        std::string text;
    };
    struct Paragraph {
        Fields fields;
    };
    struct Grid {
        std::vector<std::string> headings;
        std::vector<TableRow> rows;
    };
    struct Listing {
        std::string text;
    };
    /// Only reports show these.
    struct Figure {
        std::shared_ptr<const Chart> chart;
        QSize size;
    };
    using Block = std::variant<Banner, Heading, Paragraph, Grid, Listing, Figure>;

    /// A tinted box with a paragraph for each field that is not empty.
    void banner(Tone tone, const Fields& paragraphs) { add(Banner{tone, paragraphs}); }
    void heading(const std::string& text, Level level = Level::Detail) { add(Heading{level, text}); }
    /// The fields follow one another, with spaces between.
    void paragraph(const Fields& fields) { add(Paragraph{fields}); }
    void note(const std::string& text) { paragraph({{text, Face::Quiet}}); }
    void lineToCopy(const std::string& label, const std::string& line);
    void table(const std::vector<std::string>& headings, const std::vector<TableRow>& rows)
    {
        add(Grid{headings, rows});
    }
    template <typename Kind>
    void add(Kind&& block)
    {
        m_blocks.emplace_back(std::forward<Kind>(block));
    }
    void append(const Document& more) { m_blocks.insert(m_blocks.end(), more.m_blocks.begin(), more.m_blocks.end()); }

    const std::vector<Block>& blocks() const { return m_blocks; }

private:
    std::vector<Block> m_blocks;
};

/// Shows a document, and does what its links say.
class DocumentView : public QTextBrowser {
public:
    explicit DocumentView(const QString& name);

    void display(Document document, bool keepsPlace = false);

protected:
    void changeEvent(QEvent* event) override;

private:
    Document m_document;
    std::vector<Document::Action> m_actions;
};

} // namespace ulpscope::ui
