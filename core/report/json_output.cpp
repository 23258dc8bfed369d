#include "core/report/json_output.h"

#include "core/base/text.h"
#include "core/number/scalar_text.h"
#include "core/reference/exact.h"
#include "core/report/findings.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace ulpscope {
namespace {

using Json = nlohmann::ordered_json;

std::string textOf(const Json& json)
{
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

template <typename Value>
Json orNull(const std::optional<Value>& value)
{
    return value ? Json(*value) : Json();
}

Json orNull(const std::string& text)
{
    return text.empty() ? Json() : Json(text);
}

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
            {"note", orNull(device.note)}};
}

Json devicesArray(const std::vector<Device>& devices)
{
    Json array = Json::array();
    for (const Device& device : devices) {
        array.push_back(deviceJson(device));
    }
    return array;
}

/// By input name. A vector's lanes are joined by commas, as on the command line.
Json inputsJson(const Formula& formula, const std::vector<Row>& samples)
{
    Json inputs = Json::object();
    for (std::size_t input = 0; input < formula.inputs.size(); ++input) {
        std::vector<std::string> lanes;
        for (const Row& sample : samples) {
            const std::size_t columns = sample.size() / formula.inputs.size();
            for (std::size_t column = 0; column < columns; ++column) {
                lanes.push_back(bitsText(sample[input * columns + column]));
            }
        }
        inputs[formula.inputs[input].name] = join(lanes, ",");
    }
    return inputs;
}

Json witnessJson(const std::optional<Witness>& witness, const Formula& formula, Width width)
{
    if (!witness) {
        return {};
    }
    const Calculation calculation = lower(formula, width);
    Json json{{"inputs", inputsJson(formula, {witness->inputs})},
              {"bits", bitsText(witness->results[witness->output])},
              {"output", calculation.outputNames[witness->output]},
              {"exact", orNull(exactText(calculation, witness->inputs, witness->output))}};
    if (!witness->lanes.empty()) {
        json["lanes"] = inputsJson(formula, witness->lanes);
        json["lane"] = witness->lane;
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
    return {{"probe", probe.name},
            {"formula", probe.formula.text},
            {"type", nameOf(probe.formula.type)},
            {"width", cell.key.width.value},
            {"device", cell.key.device.value},
            {"options", cell.key.options.text()},
            {"status", nameOf(cell.status)},
            {"message", orNull(cell.message)},
            // The contract knows three kinds of coverage, and a cancelled sweep is a sample of the whole.
            {"coverage", nameOf(figures.coverage == Coverage::Partial ? Coverage::Sampled : figures.coverage)},
            {"partial", figures.coverage == Coverage::Partial},
            {"count", figures.count},
            {"max_ulp", figures.maxUlp ? Json(figures.maxUlp->value) : Json()},
            {"worst", witness(figures.worst)},
            {"scaled_error", orNull(figures.scaledError)},
            {"worst_scaled", witness(figures.worstScaled)},
            {"ieee_scaled_error", orNull(figures.ieeeScaledError)},
            {"grade", figures.grade ? Json(nameOf(*figures.grade)) : Json()},
            {"flushed", figures.apart.flushed},
            {"special_mismatches", figures.apart.specialMismatches},
            {"unwritten", figures.apart.unwritten},
            {"undecided", figures.apart.undecided},
            {"undefined", figures.apart.undefined},
            {"verdict", nameOf(figures.verdict)},
            {"reason", figures.reason},
            {"proof", witness(figures.proof)},
            {"hash", cell.figures ? Json(fmt::format("0x{:016x}", figures.fingerprint.value)) : Json()},
            {"kernel_ns_per_value", figures.timePerValue ? Json(figures.timePerValue->count() * 1e9) : Json()},
            {"sweep_seconds", cell.sweepTime ? Json(cell.sweepTime->count()) : Json()}};
}

} // namespace

std::string devicesJson(const Inventory& inventory)
{
    Json errors = Json::array();
    for (const DriverError& error : inventory.driverErrors) {
        errors.push_back({{"driver", error.driver}, {"message", error.message}});
    }
    return textOf(
        {{"devices", devicesArray(inventory.devices)}, {"driver_errors", errors}, {"advice", inventory.advice}});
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
    Json findings = Json::array();
    for (const Finding& finding : findingsOf(run)) {
        findings.push_back(finding.sentence);
    }
    Json results = Json::array();
    for (const CellKey& key : run.plan.cells()) {
        const Cell* cell = run.find(key);
        results.push_back(
            cellJson(run.plan, cell ? *cell : Cell{key, Status::Cancelled, "The run ended before this cell."}));
    }
    Json json{{"findings", findings},
              {"started", run.started},
              {"devices", devicesArray(run.plan.devices)},
              {"results", results}};
    if (time) {
        json["seconds"] = {{"building", time->building.count()},
                           {"running", time->running.count()},
                           {"references", time->references.count()}};
    }
    return textOf(json);
}

} // namespace ulpscope
