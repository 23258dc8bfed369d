#include "core/results/report/json_output.h"

#include "core/basics/base/text.h"
#include "core/basics/number/scalar_text.h"
#include "core/devices/backend/image_source.h"
#include "core/devices/backend/program_source.h"
#include "core/math/reference/exact.h"
#include "core/results/answers/answer_kinds.h"
#include "core/results/formats/json_parts.h"
#include "core/results/summary/descriptions.h"

#include <fmt/core.h>

namespace ulpscope {
namespace {

using json::arrayOf, json::Json, json::orNull, json::textOf;

Json deviceJson(const Device& device)
{
    Json types = Json::array();
    Json claims = Json::object();
    for (const ScalarType type : floatingTypes) {
        if (device.has(type)) {
            types.push_back(nameOf(type));
            claims[std::string(nameOf(type))] = device.claims.types.at(type).featureNames();
        }
    }
    Json behaviour;
    for (const Observation& seen : device.behaviour) {
        behaviour.push_back({{"type", nameOf(seen.type)},
                             {"topic", seen.topic},
                             {"claimed", seen.claimed},
                             {"measured", seen.measured},
                             {"contradicts_claim", seen.contradictsClaim}});
    }
    Json formats = device.imageFormats ? Json::array() : Json();
    for (const auto& [format, isReadable, isWritable] :
         device.imageFormats.value_or(std::vector<SupportedImageFormat>())) {
        formats.push_back({{"order", format.order},
                           {"channel_type", format.channelType},
                           {"read", isReadable},
                           {"write", isWritable}});
    }
    return {{"id", device.id.value},
            {"name", device.name},
            {"label", device.label},
            {"platform", device.platform},
            {"driver_version", device.driverVersion},
            {"api", nameOf(device.api)},
            {"api_version", orNull(device.apiVersion)},
            {"language_version", orNull(device.languageVersion)},
            {"kind", nameOf(device.kind)},
            {"types", types},
            {"profile", device.claims.isEmbeddedProfile ? "embedded" : "full"},
            {"claims", claims},
            {"behaviour", behaviour},
            {"image_formats", formats},
            {"note", orNull(device.note)}};
}

Json witnessJson(const std::optional<Witness>& witness, const Formula& formula, Width width)
{
    if (!witness) {
        return {};
    }
    const Calculation calculation = lower(formula, width);
    Json json{{"inputs", json::inputsOf(formula, {witness->inputs})},
              {"bits", bitsText(witness->results[witness->output])},
              {"output", calculation.outputNames[witness->output]},
              {"exact", orNull(exactText(calculation, witness->inputs, witness->output))}};
    if (!witness->lanes.empty()) {
        json["lanes"] = json::inputsOf(formula, witness->lanes);
        json["lane"] = witness->lane;
    }
    if (witness->line) {
        json["line"] = witness->line->value;
    }
    return json;
}

Json stepJson(const std::optional<StepEvidence>& step)
{
    if (!step) {
        return {};
    }
    Json inputs = Json::object();
    for (std::size_t input = 0; input < step->alone.values.size(); ++input) {
        inputs[step->alone.formula.inputs[input].name] = arrayOf(step->alone.values[input].lanes, bitsText);
    }
    return {{"text", step->text},
            {"formula", step->alone.formula.text},
            {"inputs", inputs},
            {"bits", arrayOf(step->results, bitsText)}};
}

Json conversionJson(const Conversion& conversion, const std::optional<OutOfRange>& found)
{
    const auto number = [](const std::optional<Scalar>& value) { return value ? Json(decimalText(*value)) : Json(); };
    Json details;
    if (found) {
        details = {{"sentence", found->text()},
                   {"nan", number(found->ofNan)},
                   {"plus_infinity", number(found->ofPlusInfinity)},
                   {"minus_infinity", number(found->ofMinusInfinity)}};
        for (const OverflowStretch& stretch : found->stretches) {
            details["ranges"].push_back({{"from", number(stretch.from)},
                                         {"to", number(stretch.to)},
                                         {"behaviour", nameOf(stretch.behaviour)},
                                         {"constant", number(stretch.constant)}});
        }
    }
    const std::optional<Conversion> portable = conversion.portable();
    return {{"out_of_range", found ? Json(nameOf(found->behaviour)) : Json()},
            {"out_of_range_details", details},
            {"portable", portable ? Json(portable->name()) : Json()}};
}

Json imageJson(const ImageAccess& access, Api api, const Figures& figures)
{
    Json json{{"mismatches", orNull(figures.mismatches)},
              {"kernel", orNull(trimmed(imageKernel("probe", access, api)))}};
    if (figures.filterWeights) {
        json["filter_weights"] = *figures.filterWeights;
        json["filter_bits"] = filterBits(figures);
    }
    return json;
}

Json cellJson(const Plan& plan, const Cell& cell)
{
    const Probe& probe = plan[cell.key.probe];
    const Figures figures = cell.figures.value_or(Figures{.reason = "Not measured."});
    const auto witness = [&](const std::optional<Witness>& sample) {
        return witnessJson(sample, probe.formula, cell.key.width);
    };
    const Device& device = plan[cell.key.device];
    const std::optional<OptionSet> builtWith = optionsOn(device, cell.key.options);
    Json json{{"probe", probe.name},
              {"formula", probe.formula.text},
              {"type", nameOf(probe.formula.type)},
              {"width", cell.key.width.value},
              {"device", cell.key.device.value},
              {"options", cell.key.options.text()},
              {"built_with", builtWith ? Json(builtWith->text()) : Json()},
              {"runs_as", orNull(runsAs(probe.formula, device))},
              {"status", nameOf(cell.status)},
              {"message", orNull(cell.message)},
              // Scripts expect three kinds of coverage, and a cancelled sweep is a sample of the whole.
              {"coverage", nameOf(figures.coverage == Coverage::Partial ? Coverage::Sampled : figures.coverage)},
              {"partial", figures.coverage == Coverage::Partial},
              {"count", figures.count},
              {"max_ulp", figures.maxUlp ? Json(figures.maxUlp->value) : Json()},
              {"worst", witness(figures.worst)},
              {"scaled_error", orNull(figures.scaledError)},
              {"worst_scaled", witness(figures.worstScaled)},
              {"ieee_scaled_error", orNull(figures.ieeeScaledError)},
              {"grade", figures.grade ? Json(nameOf(*figures.grade)) : Json()},
              {"non_finite", orNull(figures.nonFinite)},
              {"non_finite_witness", witness(figures.lostNumber)},
              {"outside_domain", orNull(figures.outsideDomain)},
              {"flushed", figures.apart.flushed},
              {"special_mismatches", figures.apart.specialMismatches},
              {"unwritten", figures.apart.unwritten},
              {"undecided", figures.apart.undecided},
              {"undefined", figures.apart.undefined},
              {"verdict", nameOf(figures.verdict)},
              {"reason", figures.reason},
              {"proof", witness(figures.proof)},
              {"guilty_step", stepJson(figures.guiltyStep)},
              {"hash", cell.figures ? Json(fmt::format("0x{:016x}", figures.fingerprint.value)) : Json()},
              {"kernel_ns_per_value", figures.timePerValue ? Json(figures.timePerValue->count() * 1e9) : Json()},
              {"sweep_seconds", cell.sweepTime ? Json(cell.sweepTime->count()) : Json()}};
    if (const auto conversion = soleConversion(probe.formula)) {
        json.update(conversionJson(*conversion, figures.outOfRange));
    } else if (probe.formula.image) {
        json.update(imageJson(*probe.formula.image, device.api, figures));
    }
    return json;
}

} // namespace

std::string devicesJson(const Inventory& inventory)
{
    const Json errors = arrayOf(inventory.driverErrors, [](const DriverError& error) {
        return Json{{"driver", error.driver}, {"message", error.message}};
    });
    return textOf(
        {{"devices", arrayOf(inventory.devices, deviceJson)}, {"driver_errors", errors}, {"advice", inventory.advice}});
}

std::string probesJson()
{
    Json probes = Json::array();
    for (const Suite& suite : suites()) {
        for (const CatalogueEntry& entry : suite.entries) {
            probes.push_back(
                {{"name", entry.name}, {"suite", entry.suite}, {"group", entry.group}, {"formula", entry.formula}});
        }
    }
    return textOf({{"probes", probes}});
}

std::string runJson(const Run& run, const std::optional<RunTime>& time)
{
    const Json findings = arrayOf(findingsOf(run), [](const Finding& finding) { return finding.sentence; });
    const Json results = arrayOf(run.plan.cells(), [&](const CellKey& key) {
        const Cell* cell = run.find(key);
        return cellJson(run.plan, cell ? *cell : Cell{key, Status::Cancelled, "The run ended before this cell."});
    });
    Json json{{"findings", findings},
              {"started", run.started},
              {"devices", arrayOf(run.plan.devices, deviceJson)},
              {"results", results}};
    for (const auto& [kind, answer] : answersByKind(run)) {
        json[kind.name].push_back(kind.json(answer));
    }
    if (time) {
        json["seconds"] = {{"building", time->building.count()},
                           {"running", time->running.count()},
                           {"references", time->references.count()}};
    }
    return textOf(json);
}

std::string answerJson(const Answer& answer)
{
    return textOf(kindOf(answer).json(answer));
}

std::string reproJson(const std::string& file, const std::string& buildCommand, const Answer& explanation)
{
    Json object{{"file", file}, {"build", buildCommand}};
    object.update(kindOf(explanation).json(explanation));
    return textOf(object);
}

} // namespace ulpscope
