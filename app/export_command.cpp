#include "app/export_command.h"

#include "core/analysis/chart_table.h"
#include "core/analysis/chart_words.h"
#include "core/analysis/conversions.h"
#include "core/analysis/drift_chart.h"
#include "core/analysis/selections.h"
#include "core/analysis/zoom.h"
#include "core/base/text.h"
#include "core/driver/discovery.h"
#include "core/run/run_file.h"
#include "core/runner/request.h"
#include "ui/chart/chart_export.h"
#include "ui/report/report.h"

#include <fmt/core.h>

#include <QFileInfo>
#include <set>

namespace ulpscope {
namespace {

std::vector<std::string> valuesOf(const QCommandLineParser& arguments, const QString& option)
{
    std::vector<std::string> values;
    std::ranges::transform(arguments.values(option), std::back_inserter(values), &QString::toStdString);
    return values;
}

template <NamedEnum Enum>
std::optional<Enum> choiceOf(const QCommandLineParser& arguments, const QString& option)
{
    const std::string text = arguments.value(option).toStdString();
    const std::optional<Enum> choice = fromName<Enum>(text);
    if (arguments.isSet(option) && !choice) {
        const auto names = enumNames(Enum{});
        throw InputError(fmt::format("--{} cannot be '{}'. The choices are {}.", option.toStdString(), text,
                                     listInWords({names.begin(), names.end()})));
    }
    return choice;
}

/// Keeps the cells that `nameOf` gives one of the wanted names, if any are wanted.
template <typename NameOf>
void narrow(std::vector<CellKey>& cells, const std::vector<std::string>& wanted, const char* noun, NameOf nameOf)
{
    std::set<std::string> names;
    std::ranges::transform(cells, std::inserter(names, names.end()), nameOf);
    for (const std::string& name : wanted) {
        if (!names.contains(name)) {
            throw InputError(fmt::format("The run has no {} '{}'. It has {}.", noun, name,
                                         join({names.begin(), names.end()}, ", ")));
        }
    }
    std::erase_if(cells,
                  [&](const CellKey& key) { return !wanted.empty() && std::ranges::count(wanted, nameOf(key)) == 0; });
}

std::vector<CellKey> cellsAskedFor(const Plan& plan, const QCommandLineParser& arguments)
{
    std::vector<std::string> devices = valuesOf(arguments, "device");
    for (std::string& device : devices) {
        device = deviceMatching(plan.devices, device).id.value;
    }
    std::vector<std::string> sets = valuesOf(arguments, "options");
    for (std::string& set : sets) {
        set = OptionSet::parse(set).text();
    }
    std::vector<CellKey> cells = plan.cells();
    narrow(cells, valuesOf(arguments, "probe"), "probe", [&](const CellKey& key) { return plan[key.probe].name; });
    narrow(cells, valuesOf(arguments, "type"), "type",
           [&](const CellKey& key) { return std::string(nameOf(plan[key.probe].formula.type)); });
    narrow(cells, valuesOf(arguments, "width"), "width",
           [](const CellKey& key) { return std::to_string(key.width.value); });
    narrow(cells, devices, "device", [](const CellKey& key) { return key.device.value; });
    narrow(cells, sets, "option set", [](const CellKey& key) { return key.options.text(); });
    return cells;
}

bool isNarrowed(const QCommandLineParser& arguments)
{
    return std::ranges::any_of(std::array{"probe", "type", "width", "device", "options"},
                               [&](const char* option) { return arguments.isSet(option); });
}

/// The run as if only these cells had been measured.
std::shared_ptr<const Run> onlyOf(const Run& whole, const std::vector<CellKey>& keys)
{
    Run run{whole.plan, whole.started, whole.programVersion};
    run.plan.only = std::make_shared<const std::set<CellKey>>(keys.begin(), keys.end());
    std::erase_if(run.plan.devices,
                  [&](const Device& device) { return std::ranges::count(keys, device.id, &CellKey::device) == 0; });
    std::erase_if(run.plan.optionSets,
                  [&](const OptionSet& options) { return std::ranges::count(keys, options, &CellKey::options) == 0; });
    run.plan.optionSets.resize(std::max<std::size_t>(run.plan.optionSets.size(), 1));
    std::ranges::copy_if(whole.cells, std::inserter(run.cells, run.cells.end()),
                         [&](const auto& entry) { return run.plan.includes(entry.first); });
    return std::make_shared<const Run>(std::move(run));
}

std::shared_ptr<const Run> narrowed(const std::shared_ptr<const Run>& whole, const QCommandLineParser& arguments)
{
    return isNarrowed(arguments) ? onlyOf(*whole, cellsAskedFor(whole->plan, arguments)) : whole;
}

/// The older run, narrowed as the newer one was.
RunPart olderRunFor(const Plan& newer, const QCommandLineParser& arguments)
{
    RunPart older = loadParts({arguments.value("against").toStdString()}).front();
    if (isNarrowed(arguments)) {
        const auto asked = [](const Plan& plan, const CellKey& key) {
            return std::tuple(identityOf(plan[key.probe]), key.width, key.device, key.options);
        };
        std::set<decltype(asked(newer, {}))> wanted;
        for (const CellKey& key : newer.cells()) {
            wanted.insert(asked(newer, key));
        }
        std::vector<CellKey> keys = older.run->plan.cells();
        std::erase_if(keys, [&](const CellKey& key) { return !wanted.contains(asked(older.run->plan, key)); });
        older.run = onlyOf(*older.run, keys);
    }
    return older;
}

void refuseToReplaceInputs(const Plan& plan, const QFileInfo& out)
{
    for (const Probe& probe : plan.probes) {
        if (probe.inputs.rows && out.exists() && out.fileName().toStdString() == probe.inputs.rows->file) {
            throw InputError(fmt::format("The run's inputs came from {}, so it is left alone. Choose another name.",
                                         probe.inputs.rows->file));
        }
    }
}

Selection selectionAskedFor(const Run& run, const QCommandLineParser& arguments)
{
    std::vector<CellKey> cells = cellsAskedFor(run.plan, arguments);
    const std::vector<Finding> findings = findingsOf(run);
    const auto main = std::ranges::find_if(findings, [](const Finding& finding) { return !finding.cells.empty(); });
    if (!isNarrowed(arguments) && main != findings.end() && run.find(main->cells.front())->figures) {
        return findingSelection(run, *main);
    }
    // Of several types, widths or unnamed probes, the one with the worst cell is charted.
    const auto rowName = [&](const CellKey& key) { return arguments.isSet("probe") ? run.plan[key.probe].name : ""; };
    const auto concern = [&](const CellKey& key) {
        const Cell* cell = run.find(key);
        return std::pair(cell && cell->figures, concernOf(cell));
    };
    std::map<std::string, CellKey> worst;
    for (const CellKey& key : cells) {
        CellKey& kept = worst.try_emplace(rowName(key), key).first->second;
        kept = concern(key) > concern(kept) ? key : kept;
    }
    std::erase_if(cells, [&](const CellKey& key) {
        const CellKey& kept = worst.at(rowName(key));
        return key.probe != kept.probe || key.width != kept.width;
    });
    return selectionOf(run.plan, std::move(cells));
}

Zoom zoomAskedFor(const Study& study, const QCommandLineParser& arguments)
{
    const Probe& probe = study.plan()[study.traces.front().key().probe];
    const std::vector<std::string> ranges = valuesOf(arguments, "range");
    // Planned as a formula of its own, so that only the given ranges are set, and are checked as a run's are.
    const Request request{
        .entries = {{.name = probe.name, .formula = probe.formula.text, .syntax = probe.formula.syntax}},
        .devices = {hostDevice()},
        .types = {probe.formula.type},
        .inputs = {ranges}};
    return planFor(request).probes.front().inputs.ranges;
}

void takeAxis(ChartChoices& choices, const Study& study, const std::string& name)
{
    const Formula& formula = study.plan()[study.traces.front().key().probe].formula;
    const std::vector<std::size_t> inputs = chartableInputs(study);
    const auto input = std::ranges::find(inputs, formula.inputNamed(name));
    if (input == inputs.end() && name != "result") {
        std::vector<std::string> names(inputs.size());
        std::ranges::transform(inputs, names.begin(), [&](std::size_t each) { return formula.inputs[each].name; });
        names.emplace_back("result");
        throw InputError(fmt::format("--along cannot be '{}'. The choices are {}.", name, listInWords(names)));
    }
    choices.isAgainstResult = input == inputs.end();
    choices.input = choices.isAgainstResult ? 0 : *input;
    choices.form = choices.form.value_or(Form::Curve);
}

QSize sizeAskedFor(const QCommandLineParser& arguments, QSize usual = ui::usualChartSize)
{
    return arguments.isSet("size") ? ui::chartSizeFrom(arguments.value("size")) : usual;
}

Chart driftAskedFor(const Run& run, const QCommandLineParser& arguments)
{
    const std::size_t number = arguments.isSet("drift") ? arguments.value("drift").toUInt() : 1;
    if (number < 1 || number > run.drifts.size()) {
        throw InputError(fmt::format("--drift cannot be '{}': the run has {}.", arguments.value("drift").toStdString(),
                                     counted(run.drifts.size(), "drift")));
    }
    return driftChart(run.drifts[number - 1], ui::atExportSize({}, sizeAskedFor(arguments)));
}

Chart cellsChartAskedFor(const std::shared_ptr<const Run>& run, const QCommandLineParser& arguments)
{
    if (run->plan.probes.empty()) {
        throw InputError("There is nothing to chart: the run has no cells. `ulpscope-cli show` prints what it holds.");
    }
    ChartChoices choices{choiceOf<Metric>(arguments, "metric"), choiceOf<Form>(arguments, "form")};
    Inspector inspector;
    Study study = studyOf(run, withPortableSpelling(run->plan, selectionAskedFor(*run, arguments)), inspector);
    if (study.traces.empty()) {
        const Cell* cell = study.selection.cells.empty() ? nullptr : run->find(study.selection.cells.front());
        throw InputError(cell ? fmt::format("There is nothing to chart for {}. {}", cellTitle(run->plan, cell->key),
                                            cellSummary(run->plan, *cell))
                              : "There is nothing to chart: those cells were not measured.");
    }
    if (choices.form == Form::HeatMap && inputsInCommon(study) < 2) {
        throw InputError("A heat map needs a probe with two inputs.");
    }
    if (arguments.isSet("range")) {
        study = zoomIntoStored(study, zoomAskedFor(study, arguments));
        if (std::ranges::all_of(study.traces, [](const Trace& trace) { return trace.size() == 0; })) {
            throw InputError("The run holds no input in that range.");
        }
    }
    if (arguments.isSet("along")) {
        takeAxis(choices, study, arguments.value("along").toStdString());
    }
    return chartOf(std::make_shared<const Study>(std::move(study)), ui::atExportSize(choices, sizeAskedFor(arguments)));
}

void refuse(const QCommandLineParser& arguments, std::initializer_list<const char*> options, const char* purpose)
{
    for (const char* option : options) {
        if (arguments.isSet(option)) {
            throw InputError(fmt::format("--{} is only for {}.", option, purpose));
        }
    }
}

QByteArray reportAskedFor(const RunPart& part, ui::ReportFormat format, const QCommandLineParser& arguments)
{
    refuse(arguments, {"range", "form", "along", "drift", "cells"}, "a chart or a table, not a report");
    ui::ReportChoices choices{format, choiceOf<ui::Paper>(arguments, "paper").value_or(ui::Paper::A4)};
    choices.chartSize = sizeAskedFor(arguments, choices.chartSize);
    choices.metric = choiceOf<Metric>(arguments, "metric");
    ui::ReportSubject subject{part.name, narrowed(part.run, arguments)};
    if (arguments.isSet("against")) {
        subject.changes = std::make_shared<const RunDiff>(
            diffOf(olderRunFor(subject.run->plan, arguments), {part.name, subject.run}));
    }
    return ui::renderReport(ui::reportOf(subject, choices), choices);
}

QByteArray chartAskedFor(const std::shared_ptr<const Run>& run, ui::ExportFormat format,
                         const QCommandLineParser& arguments)
{
    refuse(arguments, {"paper", "against"}, "a report");
    if (format == ui::ExportFormat::Csv && arguments.isSet("cells")) {
        return QByteArray::fromStdString(cellsCsv(*narrowed(run, arguments)));
    }
    refuse(arguments, {"cells"}, "a .csv file");
    const bool chartsDrift = arguments.isSet("drift") || (run->cells.empty() && !run->drifts.empty());
    const auto chart = std::make_shared<const Chart>(chartsDrift ? driftAskedFor(*run, arguments)
                                                                 : cellsChartAskedFor(run, arguments));
    return ui::prepareExport(chart, format, sizeAskedFor(arguments))();
}

} // namespace

QList<QCommandLineOption> exportOptions()
{
    return {{"out", "The file to write: a report as .pdf, .html or .md, a chart as .png or .svg, or its table as .csv.",
             "FILE"},
            {"probe", "Only this probe. Repeatable. Default: the run's main finding.", "NAME"},
            {"device", "Only this device: an id or an unambiguous part of one. Repeatable.", "ID"},
            {"options", "Only this option set, as --options=\"-cl-mad-enable\". Repeatable.", "SET"},
            {"type", "float, double or half. Default: the one with the worst cell.", "TYPE"},
            {"width", "The vector width. Default: the one with the worst cell.", "N"},
            {"range", "Only the stored inputs in this range. Repeatable.", "NAME=LO:HI"},
            {"metric", "scaled, ulp, relative or absolute. Default: ulp for a built-in, else scaled.", "METRIC"},
            {"form", "curve, heat-map, histogram or results. Default: the one that suits the probe.", "FORM"},
            {"along", "The input along a curve, or `result`. Default: the first that varies.", "NAME"},
            {"drift", "Chart the run's Nth drift, from 1. Default: the first, if the run has no cells.", "N"},
            {"size", "A chart's size in pixels. Default: 1200x700; in a report 960x400, fitted to the page.", "WxH"},
            {"paper", "a4 or letter, for a PDF. Default: a4.", "PAPER"},
            {"against", "Start the report with what changed since this run.", "RUN"},
            {"cells", "Fill the .csv file with every cell's figures, in place of a chart's table."}};
}

std::string exportUsage()
{
    std::string text = "Writes a report or a chart of saved runs. It needs no display and no device.\n"
                       "Exactly two cells of one probe are compared with each other.\n\n"
                       "Usage: ulpscope export RUN... --out FILE [OPTION...]\n\n";
    for (const QCommandLineOption& option : exportOptions()) {
        text += fmt::format("  --{:18} {}\n", (option.names().front() + " " + option.valueName()).toStdString(),
                            option.description().toStdString());
    }
    return text;
}

void exportChart(const QCommandLineParser& arguments)
{
    if (arguments.positionalArguments().isEmpty() || !arguments.isSet("out")) {
        throw InputError("Name a run and the file to write, as in: ulpscope export RUN --out chart.png");
    }
    const QString path = arguments.value("out");
    std::vector<std::string> files;
    std::ranges::transform(arguments.positionalArguments(), std::back_inserter(files), &QString::toStdString);
    const std::vector<RunPart> parts = loadParts(files);
    std::vector<std::string> names;
    std::ranges::transform(parts, std::back_inserter(names), &RunPart::name);
    const RunPart all{listInWords(names), CombinedRuns(parts).run()};
    refuseToReplaceInputs(all.run->plan, QFileInfo(path));
    const std::optional<ui::ReportFormat> report = ui::reportFormatOf(path);
    ui::writeFile(path, report ? reportAskedFor(all, *report, arguments)
                               : chartAskedFor(all.run, ui::exportFormatOf(path), arguments));
}

} // namespace ulpscope
