#include "core/basics/base/resources.h"
#include "ui/export/chart_export.h"
#include "ui/export/formats.h"
#include "ui/plot/chart_painter.h"
#include "ui/widgets/document_html.h"
#include "ui/widgets/text.h"

#include <QAbstractTextDocumentLayout>
#include <QApplication>
#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QTextBlock>
#include <QTextCursor>
#include <QTextTable>

namespace ulpscope::ui {
namespace {

constexpr int dotsPerInch = 96;
constexpr int textSize = 12;
constexpr double footerHeight = 24;

/// Lays the text out in pages, with a blank picture in each chart's place, and paints the charts over those.
class Pages {
public:
    Pages(const Document& report, QPdfWriter& writer)
        : m_title(qt(titleOf(report))), m_size(writer.width(), writer.height() - footerHeight)
    {
        QFont font = QApplication::font();
        font.setPixelSize(textSize);
        m_text.setDefaultFont(font);
        m_text.setDocumentMargin(0);
        m_text.setUndoRedoEnabled(false);
        m_text.documentLayout()->setPaintDevice(&writer);
        m_text.setUseDesignMetrics(true);
        const HtmlSetting setting{.medium = Medium::Paper, .figureHtml = std::bind_front(&Pages::placeFor, this)};
        m_text.setHtml(richTextStyle(setting, textSize) + htmlOf(report, setting));
        QImage blank(1, 1, QImage::Format_RGB32);
        blank.fill(Qt::white);
        m_text.addResource(QTextDocument::ImageResource, QUrl("chart"), blank);
        layOut();
        keepHeadingsWithWhatFollows();
    }

    void paint(QPdfWriter& writer)
    {
        std::vector<QPointF> places;
        for (QTextBlock block = m_text.begin(); block.isValid(); block = block.next()) {
            if (isFigure(block)) {
                places.push_back(boxOf(block).topLeft());
            }
        }
        QPainter painter(&writer);
        for (int page = 0; page < m_text.pageCount(); ++page) {
            if (page > 0) {
                writer.newPage();
            }
            const QRectF view({0, page * m_size.height()}, m_size);
            painter.save();
            painter.translate(-view.topLeft());
            painter.setClipRect(view);
            QAbstractTextDocumentLayout::PaintContext context;
            context.clip = view;
            context.palette.setColor(QPalette::Text, Qt::black);
            m_text.documentLayout()->draw(&painter, context);
            for (std::size_t i = 0; i < places.size(); ++i) {
                if (pageOf(places[i].y()) == page) {
                    paintFigure(painter, m_figures.at(i), places[i]);
                }
            }
            painter.restore();
            paintFooter(painter, page);
        }
    }

private:
    /// All of it anew: after a change, Qt's partial layout leaves later pages in disorder.
    void layOut()
    {
        m_text.setPageSize(m_size);
        m_text.pageCount();
    }

    /// A tall chart leaves room on its page for its title.
    double scaleOf(QSizeF chart) const
    {
        return std::min((m_size.width() - 1) / chart.width(), 0.75 * m_size.height() / chart.height());
    }

    QString placeFor(const Document::Figure& figure)
    {
        m_figures.push_back(figure);
        const QSize size = sizeOf(figure) * scaleOf(sizeOf(figure));
        return QString("<p><img src='chart' width=%1 height=%2></p>").arg(size.width()).arg(size.height());
    }

    static bool isFigure(const QTextBlock& block)
    {
        return !block.begin().atEnd() && block.begin().fragment().charFormat().isImageFormat();
    }
    static bool isHeading(const QTextBlock& block)
    {
        return !block.begin().atEnd() && block.begin().fragment().charFormat().anchorNames().contains("heading");
    }

    static const QTextTable* tableAt(const QTextBlock& block)
    {
        return block.isValid() ? QTextCursor(block).currentTable() : nullptr;
    }

    int pageOf(double y) const { return static_cast<int>((y + 0.5) / m_size.height()); }

    /// From its first line, which a page break may have moved away from the block's own top.
    QRectF boxOf(const QTextBlock& block) const
    {
        const QRectF box = m_text.documentLayout()->blockBoundingRect(block);
        return block.layout()->lineCount() > 0 ? box.adjusted(0, block.layout()->lineAt(0).y(), 0, 0) : box;
    }

    double bottomOf(const QTextTable& table) const
    {
        double bottom = 0;
        for (int column = 0; column < table.columns(); ++column) {
            const QTextBlock last = table.cellAt(table.rows() - 1, column).lastCursorPosition().block();
            bottom = std::max(bottom, boxOf(last).bottom());
        }
        return bottom;
    }

    /// What must share a heading's page: a short table, a chart with the table below it, or else the first lines.
    double reachOf(QTextBlock heading) const
    {
        while (isHeading(heading.next())) {
            heading = heading.next();
        }
        constexpr int fewRows = 8;
        if (const QTextTable* table = tableAt(heading.next()); table && table->rows() <= fewRows) {
            return bottomOf(*table);
        }
        constexpr double fewLines = 7 * textSize;
        const QTextBlock third = heading.next().next();
        if (!third.isValid() || !isFigure(third)) {
            return boxOf(heading).bottom() + fewLines;
        }
        const QTextTable* inputs = tableAt(third.next());
        return inputs ? bottomOf(*inputs) : boxOf(third).top();
    }

    void keepHeadingsWithWhatFollows()
    {
        for (QTextBlock block = m_text.begin().next(); block.isValid(); block = block.next()) {
            if (isHeading(block) && !isHeading(block.previous()) &&
                pageOf(boxOf(block).top()) < pageOf(reachOf(block))) {
                QTextBlockFormat format;
                format.setPageBreakPolicy(QTextFormat::PageBreak_AlwaysBefore);
                QTextCursor(block).mergeBlockFormat(format);
                layOut();
            }
        }
    }

    void paintFigure(QPainter& painter, const Document::Figure& figure, QPointF place) const
    {
        painter.save();
        painter.translate(place);
        painter.scale(scaleOf(sizeOf(figure)), scaleOf(sizeOf(figure)));
        paintChart(painter, *figure.chart, sizeOf(figure), ChartTheme::onPaper(), Setting::Embedded);
        painter.restore();
    }

    void paintFooter(QPainter& painter, int page) const
    {
        QFont font = m_text.defaultFont();
        font.setPixelSize(textSize - 3);
        painter.setFont(font);
        painter.setPen(Qt::darkGray);
        const QRectF footer(0, m_size.height(), m_size.width(), footerHeight);
        painter.drawText(footer, Qt::AlignLeft | Qt::AlignBottom,
                         painter.fontMetrics().elidedText(m_title, Qt::ElideRight, qRound(0.8 * footer.width())));
        painter.drawText(footer, Qt::AlignRight | Qt::AlignBottom,
                         QString("%1 of %2").arg(page + 1).arg(m_text.pageCount()));
    }

    QString m_title;
    QSizeF m_size;
    std::vector<Document::Figure> m_figures;
    QTextDocument m_text;
};

} // namespace

QByteArray pdfOf(const Document& report, Paper paper)
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter writer(&buffer);
    writer.setResolution(dotsPerInch);
    writer.setPageSize(QPageSize(paper == Paper::A4 ? QPageSize::A4 : QPageSize::Letter));
    writer.setPageMargins({16, 16, 16, 12}, QPageLayout::Millimeter);
    writer.setTitle(qt(titleOf(report)));
    writer.setCreator("ulpscope " + qt(programVersion()));
    Pages(report, writer).paint(writer);
    return buffer.data();
}

} // namespace ulpscope::ui
