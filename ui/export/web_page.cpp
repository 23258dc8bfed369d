#include "core/basics/base/resources.h"
#include "ui/export/chart_export.h"
#include "ui/export/formats.h"
#include "ui/widgets/document_html.h"
#include "ui/widgets/text.h"

namespace ulpscope::ui {

QByteArray webPageOf(const Document& report)
{
    const auto figureHtml = [](const Document::Figure& figure) {
        const QString svg = svgOf(*figure.chart, figure.size, Setting::InReport);
        return "<figure role='img' aria-label=\"" + escaped(figure.chart->title) + "\">" +
               svg.mid(svg.indexOf("<svg")) + "</figure>";
    };
    return (qt(resourceText("resources/report/head.html")) + "<title>" + escaped(titleOf(report)) +
            "</title>\n</head>\n<body>\n" + htmlOf(report, {.figureHtml = figureHtml}) + "</body>\n</html>\n")
        .toUtf8();
}

} // namespace ulpscope::ui
