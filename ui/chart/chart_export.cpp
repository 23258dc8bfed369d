#include "ui/chart/chart_export.h"

#include "core/analysis/chart_table.h"
#include "ui/chart/chart_painter.h"
#include "ui/support/text.h"

#include <QBuffer>
#include <QFileInfo>
#include <QGuiApplication>
#include <QPainter>
#include <QSaveFile>
#include <QScreen>
#include <QSvgGenerator>

namespace ulpscope::ui {
namespace {

constexpr QSize exportSize(ChartChoices().width, ChartChoices().height);
constexpr double pngScale = 1.5;

void paintOn(QPaintDevice& device, const Chart& chart)
{
    QPainter painter(&device);
    paintChart(painter, chart, exportSize, ChartTheme::onPaper(), Setting::Alone);
}

QByteArray svgOf(const Chart& chart)
{
    QBuffer buffer;
    QSvgGenerator generator;
    generator.setOutputDevice(&buffer);
    generator.setSize(exportSize);
    generator.setViewBox(QRect({}, exportSize));
    generator.setResolution(qRound(QGuiApplication::primaryScreen()->logicalDotsPerInch()));
    // Qt 6.4 writes these two as they are, so they must hold no name from a run.
    generator.setTitle("ulpscope chart");
    generator.setDescription(chart.drift                   ? "drift"
                             : chart.form == Form::Results ? "results"
                                                           : qt(metricTitle(chart.metric)));
    paintOn(generator, chart);
    return buffer.data();
}

} // namespace

ExportFormat exportFormatOf(const QString& path)
{
    if (const auto format = fromName<ExportFormat>(QFileInfo(path).suffix().toLower().toStdString())) {
        return *format;
    }
    throw InputError("Cannot export " + path.toStdString() +
                     ": this version writes a chart as .png or .svg, and its table as .csv.");
}

ChartChoices atExportSize(const ChartChoices& choices)
{
    return {.metric = choices.metric,
            .form = choices.form,
            .input = choices.input,
            .isAgainstResult = choices.isAgainstResult};
}

std::function<QByteArray()> prepareExport(const std::shared_ptr<const Chart>& chart, ExportFormat format)
{
    if (format == ExportFormat::Csv) {
        return [chart] { return QByteArray::fromStdString(chartCsv(*chart)); };
    }
    if (format == ExportFormat::Svg) {
        return [svg = svgOf(*chart)] { return svg; };
    }
    QImage image(exportSize * pngScale, QImage::Format_RGB32);
    image.setDevicePixelRatio(pngScale);
    image.setText("Title", qt(chart->title));
    paintOn(image, *chart);
    return [image] {
        QBuffer buffer;
        image.save(&buffer, "PNG");
        return buffer.data();
    };
}

void writeFile(const QString& path, const QByteArray& bytes)
{
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size() || !file.commit()) {
        throw InputError("Cannot write " + path.toStdString() + ": " + file.errorString().toStdString() + ".");
    }
}

} // namespace ulpscope::ui
