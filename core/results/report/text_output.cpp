#include "core/results/report/text_output.h"

#include "core/basics/base/text.h"
#include "core/devices/backend/image_source.h"
#include "core/results/report/image_tables.h"
#include "core/results/summary/descriptions.h"
#include "core/results/summary/findings.h"
#include "core/results/summary/wording.h"

#include <fmt/core.h>

#include <algorithm>

namespace ulpscope {
namespace {

/// Beyond this many, what a conversion does out of range is given in a word.
constexpr std::size_t fewProbes = 24;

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
    for (const auto& [count, what] :
         {std::pair{figures.nonFinite.value_or(0), "NaN or infinite in place of a number"},
          {figures.outsideDomain.value_or(0) * (figures.scale ? 1 : 0), "outside the domain"},
          {figures.apart.flushed, "flushed"},
          {figures.apart.specialMismatches,
           figures.apart.specialMismatches == 1 ? "wrong special value" : "wrong special values"},
          {figures.apart.unwritten, "unwritten"},
          {figures.apart.undecided, "undecided"}}) {
        if (count > 0) {
            remarks.push_back(withThousands(count) + " " + what);
        }
    }
    if (figures.outOfRange) {
        remarks.push_back("out of range: " + std::string(nameOf(figures.outOfRange->behaviour)));
    }
    if (figures.filterWeights) {
        remarks.push_back("weights of " + filterPrecisionText(figures));
    } else if (figures.mismatches > 0) {
        remarks.push_back(withThousands(*figures.mismatches) +
                          (plan[cell.key.probe].formula.image->rule <= ImageAccess::Rule::FloatWords
                               ? " changed"
                               : " not correctly rounded"));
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
    std::map<std::string, std::vector<std::string>> remarks;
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
        const bool describesOverflow = cell.figures && cell.figures->outOfRange && run.plan.probes.size() <= fewProbes;
        const bool isRemark = cell.figures && !cell.message.empty();
        if (violates || describesOverflow || (!isRemark && !cell.message.empty())) {
            details += fmt::format("  {}, {}: {}\n", rows.back()[0], key.options.text(),
                                   violates            ? cell.figures->reason
                                   : describesOverflow ? cell.figures->outOfRange->text()
                                                       : cell.message);
        }
        if (isRemark) {
            remarks[cell.message].push_back(rows.back()[0] + ", " + key.options.text());
        }
    }
    for (const auto& [remark, cells] : remarks) {
        details += fmt::format("  {}: {}\n", cells.size() == 1 ? cells.front() : counted(cells.size(), "cell"), remark);
    }
    for (const auto& [reason, count] : unsupported) {
        details += fmt::format("  {} unsupported: {}\n", counted(count, "cell"), reason);
    }
    return fmt::format("{} ({}, driver {})\n{}{}\n", device.label, device.id.value, device.driverVersion,
                       rows.size() > 1 ? aligned(rows, "  ") : "", details.empty() ? "" : "\n" + details);
}

/// For each API, the first way that carried doubles through an image unchanged.
std::string kernelsToCopy(const Run& run)
{
    std::map<Api, std::string> kernels;
    for (const auto& [key, cell] : run.cells) {
        const ImageAccess* image = run.plan[key.probe].formula.image;
        if (image && image->type == ScalarType::Double && image->rule == ImageAccess::Rule::SameBits &&
            image->role == ImageAccess::Role::Input && cell->figures && cell->figures->mismatches == 0) {
            kernels.try_emplace(run.plan[key.device].api,
                                imageKernel("read_doubles", *image, run.plan[key.device].api));
        }
    }
    std::string text;
    for (const auto& [api, kernel] : kernels) {
        text += trimmed(kernel) + "\n\n";
    }
    return text;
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
    for (const Device& device : run.plan.probes.empty() ? std::vector<Device>() : run.plan.devices) {
        text += deviceSection(run, device);
    }
    for (const TextRows& table : {imageFormatTable(run.plan), readSpeedTable(run)}) {
        text += table.empty() ? "" : aligned(table, "  ") + "\n";
    }
    text += kernelsToCopy(run);
    for (const auto& explanation : run.explanations) {
        text += explanationText(*explanation) + "\n";
    }
    for (const auto& drift : run.drifts) {
        text += driftText(*drift) + "\n";
    }
    for (const auto& advice : run.advice) {
        text += adviceText(*advice) + "\n";
    }
    for (const Finding& finding : findingsOf(run)) {
        text += finding.isAnswer ? "" : finding.sentence + "\n";
    }
    return text;
}

} // namespace ulpscope
