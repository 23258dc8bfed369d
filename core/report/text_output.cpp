#include "core/report/text_output.h"

#include "core/base/text.h"
#include "core/report/findings.h"
#include "core/report/wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace ulpscope {
namespace {

using TextRows = std::vector<std::vector<std::string>>;

std::size_t letterCount(const std::string& utf8)
{
    return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xc0) != 0x80; });
}

std::string aligned(const TextRows& rows, std::string_view indent = "")
{
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i) {
            widths[i] = std::max(widths[i], letterCount(row[i]));
        }
    }
    std::string text;
    for (const auto& row : rows) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            line += fmt::format("{:{}}  ", row[i], widths[i]);
        }
        text += fmt::format("{}{}\n", indent, line.substr(0, line.find_last_not_of(' ') + 1));
    }
    return text;
}

std::string deviceText(const Device& device)
{
    TextRows facts{{"name", fmt::format("{} ({})", device.name, nameOf(device.kind))},
                   {"driver", device.platform + " " + device.driverVersion}};
    if (!device.apiVersion.empty()) {
        facts.push_back({"version", device.apiVersion + "; " + device.languageVersion});
    }
    for (const ScalarType type : floatingTypes) {
        if (device.has(type)) {
            facts.push_back({std::string(nameOf(type)), join(device.claims.types.at(type).featureNames(), " ")});
        }
    }
    if (!device.note.empty()) {
        facts.push_back({"note", device.note});
    }
    TextRows behaviour;
    for (const Observation& seen : device.behaviour) {
        behaviour.push_back({std::string(nameOf(seen.type)), seen.topic, seen.claimed,
                             seen.measured + (seen.contradictsClaim ? " (!)" : "")});
    }
    if (!behaviour.empty()) {
        behaviour.insert(behaviour.begin(), {{}, {"", "", "claimed", "measured"}});
    }
    return device.id.value + "\n" + aligned(facts, "  ") + aligned(behaviour, "  ");
}

std::vector<std::string> cellRow(const Plan& plan, const Cell& cell)
{
    std::vector<std::string> row{probeTitle(plan[cell.key.probe], cell.key.width), cell.key.options.label()};
    if (!cell.figures) {
        row.insert(row.end(), {"-", "-", "-", std::string(nameOf(cell.status))});
        return row;
    }
    const Figures& figures = *cell.figures;
    std::vector<std::string> remarks;
    if (figures.coverage != Coverage::Sampled) {
        remarks.emplace_back(nameOf(figures.coverage));
    }
    for (const auto& [count, what] : {std::pair{figures.apart.flushed, "flushed"},
                                      {figures.apart.specialMismatches, "wrong special values"},
                                      {figures.apart.unwritten, "unwritten"},
                                      {figures.apart.undecided, "undecided"}}) {
        if (count > 0) {
            remarks.push_back(withThousands(count) + " " + what);
        }
    }
    row.insert(row.end(),
               {figures.maxUlp ? errorText(figures.maxUlp->value) : "-",
                figures.scaledError ? errorText(*figures.scaledError) : "-",
                std::string(figures.grade ? nameOf(*figures.grade) : "-"), std::string(nameOf(figures.verdict)),
                figures.timePerValue ? errorText(figures.timePerValue->count() * 1e9) : "-", join(remarks, ", ")});
    return row;
}

std::string deviceSection(const Run& run, const Device& device)
{
    TextRows rows{{"probe", "options", "max ULP", "scaled", "grade", "verdict", "ns/value"}};
    std::map<std::string, std::size_t> unsupported;
    std::string details;
    for (const CellKey& key : run.plan.cells()) {
        if (key.device != device.id) {
            continue;
        }
        const Cell* found = run.find(key);
        const Cell cell = found ? *found : Cell{key};
        if (cell.status == Status::Unsupported) {
            ++unsupported[cell.message];
            continue;
        }
        rows.push_back(cellRow(run.plan, cell));
        const bool violates = cell.figures && cell.figures->verdict == Verdict::Violates;
        if (violates || !cell.message.empty()) {
            details += fmt::format("  {}, {}: {}\n", rows.back()[0], key.options.text(),
                                   violates ? cell.figures->reason : cell.message);
        }
    }
    for (const auto& [reason, count] : unsupported) {
        details += fmt::format("  {} unsupported: {}\n", counted(count, "cell"), reason);
    }
    return fmt::format("{} ({}, driver {})\n{}{}\n", device.label, device.id.value, device.driverVersion,
                       rows.size() > 1 ? aligned(rows, "  ") : "", details.empty() ? "" : "\n" + details);
}

} // namespace

std::string devicesText(const Inventory& inventory)
{
    std::vector<std::string> paragraphs;
    std::ranges::transform(inventory.devices, std::back_inserter(paragraphs), deviceText);
    for (const DriverError& error : inventory.driverErrors) {
        paragraphs.push_back(fmt::format("{} failed\n  {}\n", error.driver, error.message));
    }
    for (const std::string& advice : inventory.advice) {
        paragraphs.push_back(advice + "\n");
    }
    return join(paragraphs, "\n");
}

std::string probesText()
{
    TextRows rows{{"suite", "probe", "formula", "group"}};
    for (const Suite& suite : suites()) {
        for (const CatalogueEntry& entry : suite.entries) {
            rows.push_back({entry.suite, entry.name, entry.formula, entry.group});
        }
    }
    return aligned(rows);
}

std::string runText(const Run& run)
{
    std::string text;
    for (const Device& device : run.plan.devices) {
        text += deviceSection(run, device);
    }
    for (const Finding& finding : findingsOf(run)) {
        text += finding.sentence + "\n";
    }
    return text;
}

} // namespace ulpscope
