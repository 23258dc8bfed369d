#include "ui/export/report.h"

#include "core/basics/base/resources.h"
#include "core/basics/base/text.h"
#include "core/records/run/resumption.h"
#include "core/results/chart/chart_words.h"
#include "core/results/chart/drift_chart.h"
#include "core/results/inspection/selections.h"
#include "core/results/report/image_tables.h"
#include "core/results/report/repeat_commands.h"
#include "ui/answers/advice_document.h"
#include "ui/answers/explanation_document.h"
#include "ui/export/chart_export.h"
#include "ui/export/formats.h"
#include "ui/export/sections.h"

#include <QFileInfo>
#include <fmt/core.h>

namespace ulpscope::ui {
namespace {

using Face = Document::Face;
using Level = Document::Level;
using Tone = Document::Tone;

void addFindings(Document& page, const std::vector<Finding>& findings)
{
    constexpr std::size_t mostListed = 20;
    page.heading("Findings", Level::Section);
    for (const Finding& finding : std::span(findings).first(std::min(findings.size(), mostListed))) {
        page.banner(std::array{Tone::Good, Tone::Warning, Tone::Bad}[static_cast<std::size_t>(finding.severity)],
                    {{finding.sentence}});
    }
    if (findings.size() > mostListed) {
        page.note(fmt::format("{} left out. ulpscope-cli show prints them all.",
                              counted(findings.size() - mostListed, "lesser finding")));
    }
}

void addDevices(Document& page, const Run& run)
{
    std::vector<Device> devices = run.plan.devices;
    const auto addFrom = [&](const auto& answers) {
        for (const auto& answer : answers) {
            std::ranges::copy_if(answer->devices, std::back_inserter(devices), [&](const Device& device) {
                return std::ranges::none_of(devices, [&](const Device& known) {
                    return localId(known.id) == device.id && known.driverVersion == device.driverVersion;
                });
            });
        }
    };
    addFrom(run.explanations);
    addFrom(run.drifts);
    addFrom(run.advice);
    TextRows rows{{"Device", "Name", "Platform", "Driver", "Version"}};
    for (const Device& device : devices) {
        rows.push_back({device.label, device.name, device.platform, device.driverVersion, device.apiVersion});
    }
    page.heading("Devices", Level::Section);
    addTable(page, rows, Face::Text);
}

/// Cells that say the same share a row.
void addCellsInTrouble(Document& page, const Run& run)
{
    constexpr std::size_t mostListed = 40;
    std::vector<Document::TableRow> rows;
    std::map<std::pair<DeviceId, std::string>, std::pair<std::size_t, std::size_t>> rowAndCount;
    std::size_t leftOut = 0;
    for (const CellKey& key : run.plan.cells()) {
        const Cell* cell = run.find(key);
        if (!cell || !(cell->figures ? cell->figures->isProblem() : hasFailed(*cell))) {
            continue;
        }
        const std::pair said(key.device, cellSummary(run.plan, *cell));
        if (const auto known = rowAndCount.find(said); known != rowAndCount.end()) {
            ++known->second.second;
        } else if (rows.size() < mostListed) {
            rowAndCount[said] = {rows.size(), 0};
            rows.push_back({{{cellTitle(run.plan, key)}, {said.second}}});
        } else {
            ++leftOut;
        }
    }
    for (const auto& [said, place] : rowAndCount) {
        rows[place.first].fields.front().text += place.second > 0 ? ", and " + counted(place.second, "other cell") : "";
    }
    if (!rows.empty()) {
        page.heading("Cells in trouble", Level::Section);
        page.table({"Cell", "What happened"}, rows);
    }
    if (leftOut > 0) {
        page.note(fmt::format("The matrix marks {} more.", withThousands(leftOut)));
    }
}

void addImages(Document& page, const Run& run)
{
    for (const auto& [title, rows] :
         {std::pair("Read speed", readSpeedTable(run)), {"Image formats", imageFormatTable(run.plan)}}) {
        if (!rows.empty()) {
            page.heading(title, Level::Section);
            addTable(page, rows);
        }
    }
}

void addAnswers(Document& page, const Run& run, const ReportChoices& choices)
{
    // Their conclusions head the report.
    const auto appendDetails = [&](const Document& answer) {
        for (const Document::Block& block : answer.blocks()) {
            if (!std::holds_alternative<Document::Banner>(block)) {
                page.add(block);
            }
        }
    };
    for (const auto& explanation : run.explanations) {
        page.heading("One input, explained", Level::Section);
        page.add(Document::Listing{explanation->point.formula.text});
        appendDetails(explanationDocument(*explanation, {}, {}));
    }
    for (const auto& advice : run.advice) {
        page.heading(advice->matched ? "Matching another device" : "What to build with", Level::Section);
        appendDetails(adviceDocument(*advice, {}, {}));
    }
    for (const auto& drift : run.drifts) {
        page.heading("Drift", Level::Section);
        addFigure(page, driftChart(drift, atExportSize({}, choices.chartSize)), choices);
    }
}

void addMethod(Document& page, const Run& run, ReportFormat format)
{
    page.heading("Method", Level::Section);
    std::set<std::string_view> coverages;
    for (const auto& [key, cell] : run.cells) {
        if (cell->figures) {
            coverages.insert(nameOf(cell->figures->coverage));
        }
    }
    for (const ResourceRow& row : parseTable(resourceText("resources/report/method.tsv"))) {
        if (row.at("coverage") == "any" || coverages.contains(row.at("coverage"))) {
            page.paragraph({{row.at("topic") + ".", Face::Bold}, {row.at("text")}});
        }
    }
    constexpr std::size_t lettersOnPaper = 88;
    const std::vector<std::string> commands =
        repeatCommands(run, format == ReportFormat::Pdf ? lettersOnPaper : std::string::npos);
    if (!commands.empty()) {
        page.heading("To repeat it", Level::Section);
        for (const std::string& command : commands) {
            page.add(Document::Listing{command});
        }
        page.note("On another machine, leave out --device, or name one that ulpscope-cli devices lists.");
    }
}

} // namespace

std::optional<ReportFormat> reportFormatOf(const QString& path)
{
    const QString ending = QFileInfo(path).suffix().toLower();
    return ending == "htm" ? ReportFormat::Html : fromName<ReportFormat>(ending.toStdString());
}

void addTable(Document& page, const TextRows& rows, Face face)
{
    Document::Grid grid{rows.front()};
    for (const std::vector<std::string>& row : std::span(rows).subspan(1)) {
        std::ranges::transform(row, std::back_inserter(grid.rows.emplace_back().fields),
                               [&](const std::string& text) { return Document::Field{text, face}; });
    }
    page.add(std::move(grid));
}

Document reportOf(const ReportSubject& subject, const ReportChoices& choices, const std::stop_token& stop)
{
    const Run& run = *subject.run;
    const std::size_t left = cellsLeft(run).size();
    Document page;
    page.heading("Floating-point accuracy: " + subject.name, Level::Title);
    page.note(fmt::format("Measured {} by ulpscope {}.{}", run.started, run.programVersion,
                          left > 0 ? fmt::format(" The run is unfinished: it lacks {}.", counted(left, "cell")) : ""));
    if (subject.changes) {
        addChanges(page, *subject.changes, choices, stop);
    }
    const std::vector<Finding> findings = findingsOf(run);
    addFindings(page, findings);
    addDevices(page, run);
    addMatrix(page, run, choices);
    addCellsInTrouble(page, run);
    addCharts(page, subject.run, findings, choices, stop);
    addAnswers(page, run, choices);
    addImages(page, run);
    addMethod(page, run, choices.format);
    return page;
}

QByteArray renderReport(const Document& report, const ReportChoices& choices)
{
    return choices.format == ReportFormat::Pdf    ? pdfOf(report, choices.paper)
           : choices.format == ReportFormat::Html ? webPageOf(report)
                                                  : markdownOf(report);
}

} // namespace ulpscope::ui
