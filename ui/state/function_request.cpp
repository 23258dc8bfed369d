#include "ui/state/function_request.h"

#include "core/basics/base/text.h"
#include "core/math/formula/parser.h"
#include "core/measuring/judging/default_ranges.h"
#include "core/records/run/request.h"
#include "ui/widgets/text.h"
#include <fmt/core.h>

namespace ulpscope::ui {
namespace {

using Assignments = std::map<std::string, std::string>;

Assignments assignmentsIn(const QVariant& list)
{
    Assignments assignments;
    for (const QString& entry : list.toStringList()) {
        assignments[entry.section('=', 0, 0).toStdString()] = entry.section('=', 1).toStdString();
    }
    return assignments;
}

QStringList listOf(const Assignments& assignments)
{
    QStringList list;
    for (const auto& [name, value] : assignments) {
        list << qt(name) + "=" + qt(value);
    }
    return list;
}

Assignments textsOf(const Formula& formula, const std::map<std::string, Range>& ranges)
{
    Assignments texts;
    for (const Port& input : formula.inputs) {
        const auto range = ranges.find(input.name);
        texts[input.name] = range == ranges.end()        ? std::string(FunctionRequest::everyValue)
                            : range->second.steps() == 0 ? split(range->second.text(), ':').front()
                                                         : range->second.text();
    }
    return texts;
}

} // namespace

FunctionRequest FunctionRequest::of(const Probe& probe, Width width, Effort effort)
{
    const Formula& formula = probe.formula;
    const bool isNamed = !probe.suite.empty() || words(probe.name) != words(formula.text);
    FunctionRequest request{
        .entry = {isNamed ? probe.name : "", probe.suite, probe.group, formula.text, std::nullopt, formula.syntax},
        .type = formula.type,
        .width = width,
        .where = probe.inputs.where,
        .samples = probe.request.samples,
        .spacing = probe.request.spacing,
        .effort = effort};
    request.entry.original = formula.original ? formula.original->text : "";
    // What is only a default must follow the formula when that is edited.
    const Assignments defaults = request.allRanges();
    request.ranges = textsOf(formula, probe.inputs.ranges);
    std::erase_if(request.ranges, [&](const auto& range) { return defaults.at(range.first) == range.second; });
    request.type = probe.suite.empty() && !formula.original && impliedType(formula.text) == formula.type ? std::nullopt
                                                                                                         : request.type;
    request.width = width.value == 1 && !formula.crossesLanes() ? std::nullopt : request.width;
    return request;
}

FunctionRequest FunctionRequest::from(const QSettings& store)
{
    const auto textOf = [&](const char* key) { return store.value(key).toStringList().join(", ").toStdString(); };
    FunctionRequest request{.entry = {.formula = textOf("text")},
                            .type = fromName<ScalarType>(textOf("type")),
                            .ranges = assignmentsIn(store.value("ranges")),
                            .where = textOf("where")};
    request.type = request.type && isFloating(*request.type) ? request.type : std::nullopt;
    if (store.contains("file")) {
        request.file = {textOf("file"),
                        assignmentsIn(store.value("columns")),
                        {},
                        fromName<DecimalMark>(textOf("decimal-mark")).value_or(DecimalMark::Detect),
                        fromName<HeaderRow>(textOf("header")).value_or(HeaderRow::Detect)};
        std::ranges::transform(store.value("results").toStringList(), std::back_inserter(request.file->results),
                               &QString::toStdString);
    }
    return request;
}

void FunctionRequest::storeIn(QSettings& store) const
{
    store.setValue("text", qt(entry.formula));
    store.setValue("type", type ? qt(nameOf(*type)) : QString());
    store.setValue("ranges", listOf(ranges));
    store.setValue("where", qt(where));
    if (!file) {
        store.remove("file");
        return;
    }
    QStringList results;
    std::ranges::transform(file->results, std::back_inserter(results), qt);
    store.setValue("file", qt(file->path.string()));
    store.setValue("decimal-mark", qt(nameOf(file->decimalMark)));
    store.setValue("header", qt(nameOf(file->header)));
    store.setValue("columns", listOf(file->columns));
    store.setValue("results", results);
}

Formula FunctionRequest::formula() const
{
    return entry.parsedIn(type.value_or(impliedType(entry.formula)));
}

std::map<std::string, std::string> FunctionRequest::allRanges() const
{
    const Formula parsed = formula();
    Assignments all =
        textsOf(parsed, entry.suite.empty() ? withDefaultRanges(parsed) : makeProbe(entry, parsed.type).inputs.ranges);
    for (auto& [input, range] : all) {
        range = ranges.contains(input) ? ranges.at(input) : range;
    }
    return all;
}

Plan FunctionRequest::plan(const std::stop_token& stop) const
{
    const Formula parsed = formula();
    Request request{.entries = {entry},
                    .devices = {hostDevice()},
                    .types = {parsed.type},
                    .widths = {width.value_or(
                        parsed.declaredWidth.value_or(Width(parsed.crossesLanes() && !entry.suite.empty() ? 4 : 1)))},
                    .optionSets = {OptionSet()},
                    .inputs = {{}, samples, spacing, where},
                    .effort = file ? Effort::Sample : effort};
    CatalogueEntry& asked = request.entries.front();
    asked.name = asked.name.empty() ? join(words(entry.formula), " ") : asked.name;
    for (const auto& [input, range] : allRanges()) {
        if (range == everyValue) {
            asked.suite = asked.suite == "quick" ? "" : asked.suite; // Nothing takes that suite's range away.
        } else if (file ? !file->columns.contains(input) && range.find(':') == std::string::npos
                        : asked.suite.empty() || ranges.contains(input)) {
            request.inputs.ranges.push_back(fmt::format("{}={}", input, range));
        }
    }
    Plan planned = planFor(request);
    planned.devices.clear();
    planned.searchTime = searchTime;
    if (file) {
        FileChoices used = *file;
        // The formula may have lost an input since the columns were matched.
        std::erase_if(used.columns, [&](const auto& match) { return !parsed.inputNamed(match.first); });
        takeInputsFromFile(planned, used, stop);
    }
    checkPreconditions(planned);
    return planned;
}

} // namespace ulpscope::ui
