#include "ui/export/formats.h"

#include "core/basics/base/resources.h"
#include "ui/export/chart_export.h"
#include "ui/widgets/document_html.h"
#include "ui/widgets/text.h"

#include <QFileInfo>

namespace ulpscope::ui {
namespace {

/// One file that loads nothing and runs nothing.
QByteArray webPageOf(const Document& report)
{
    const auto figureHtml = [](const Document::Figure& figure) {
        const QString svg = svgOf(*figure.chart, sizeOf(figure), Setting::Embedded);
        return "<figure role='img' aria-label=\"" + escaped(figure.chart->title) + "\">" +
               svg.mid(svg.indexOf("<svg")) + "</figure>";
    };
    return (qt(resourceText("resources/report/head.html")) + "<title>" + escaped(titleOf(report)) +
            "</title>\n</head>\n<body>\n" + htmlOf(report, {.figureHtml = figureHtml}) + "</body>\n</html>\n")
        .toUtf8();
}

} // namespace

std::optional<ReportFormat> reportFormatOf(const QString& path)
{
    const QString ending = QFileInfo(path).suffix().toLower();
    return ending == "htm" ? ReportFormat::Html : fromName<ReportFormat>(ending.toStdString());
}

QByteArray renderReport(const Document& report, ReportFormat format, Paper paper)
{
    return format == ReportFormat::Pdf    ? pdfOf(report, paper)
           : format == ReportFormat::Html ? webPageOf(report)
                                          : QByteArray::fromStdString(markdownOf(report));
}

} // namespace ulpscope::ui
