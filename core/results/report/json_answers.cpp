#include "core/basics/number/scalar_text.h"
#include "core/devices/backend/program_source.h"
#include "core/measuring/steps/build_settings.h"
#include "core/results/report/build_lines.h"
#include "core/results/report/json_output.h"
#include "core/results/report/json_parts.h"

namespace ulpscope {
namespace json {
namespace {

Json ulpsOf(const std::optional<Ulps>& error)
{
    return error ? Json(error->value) : Json();
}

Json referencesOf(const std::vector<LaneValue>& lanes)
{
    return {
        {"exact", arrayOf(lanes, [](const LaneValue& lane) { return orNull(lane.exact); })},
        {"ieee", arrayOf(lanes, [](const LaneValue& lane) { return lane.ieee ? Json(bitsText(*lane.ieee)) : Json(); })},
        {"ulp", arrayOf(lanes, [](const LaneValue& lane) { return ulpsOf(lane.error); })},
        {"intended",
         arrayOf(lanes, [](const LaneValue& lane) { return orNull(lane.intended ? lane.intended : lane.exact); })}};
}

Json inputsOf(const Formula& formula, const std::vector<InputValue>& values)
{
    Json inputs = Json::object();
    for (std::size_t input = 0; input < values.size(); ++input) {
        inputs[formula.inputs.at(input).name] = arrayOf(values[input].lanes, bitsText);
    }
    return inputs;
}

Json pointOf(const InputPoint& point)
{
    return {{"formula", point.formula.text},
            {"type", nameOf(point.formula.type)},
            {"width", point.width.value},
            {"inputs", inputsOf(point.formula, point.values)}};
}

Json remedyOf(const TriedRemedy& remedy)
{
    Json object{{"title", remedy.title},         {"formula", remedy.formula},
                {"type", nameOf(remedy.type)},   {"options", remedy.options.text()},
                {"error", orNull(remedy.error)}, {"relative_time", orNull(remedy.relativeTime)},
                {"better", remedy.isBetter},     {"recommended", remedy.isRecommended}};
    if (!remedy.results.empty()) {
        object["bits"] = arrayOf(remedy.results, bitsText);
        object["value"] = arrayOf(remedy.results, decimalText);
    }
    return object;
}

Json answerOf(const Explanation& explanation, const DeviceAnswer& answer)
{
    const bool hasBits = !answer.results.empty();
    const auto remedyAtPoint = [&](const TriedRemedy& remedy) {
        Json object = remedyOf(remedy);
        object["worse_at"] = remedy.worseAt ? inputsOf(explanation.point.formula, remedy.worseAt->inputs) : Json();
        return object;
    };
    return {{"device", answer.device.value},
            {"options", answer.options.text()},
            {"status", answer.cause == Cause::Unwritten ? "unwritten" : nameOf(answer.status)},
            {"message", orNull(answer.message)},
            {"runs_as", orNull(runsAs(explanation.point.formula, explanation[answer.device]))},
            {"bits", hasBits ? arrayOf(answer.results, bitsText) : Json()},
            {"value", hasBits ? arrayOf(answer.results, decimalText) : Json()},
            {"ulp", hasBits ? arrayOf(answer.errors, ulpsOf) : Json()},
            {"single_bits", answer.singleResults ? arrayOf(*answer.singleResults, bitsText) : Json()},
            {"verdict", nameOf(answer.verdict)},
            {"reason", answer.reason},
            {"cause", answer.status == Status::Ok ? Json(nameOf(answer.cause)) : Json()},
            {"evidence", orNull(answer.evidence)},
            {"remedies", arrayOf(answer.remedies, remedyAtPoint)}};
}

Json triedOf(const TriedOptions& tried)
{
    return {{"options", tried.options.text()},
            {"status", nameOf(tried.status)},
            {"error", orNull(tried.error)},
            {"within_tolerance", tried.isWithinTolerance},
            {"relative_time", orNull(tried.relativeTime)},
            {"differing", orNull(tried.differing)}};
}

} // namespace

Json objectOf(const Explanation& explanation)
{
    Json object = pointOf(explanation.point);
    object["sentence"] = explanation.sentence;
    object["remedy"] = orNull(explanation.remedy);
    object.update(referencesOf(explanation.result));
    object["steps"] = arrayOf(explanation.steps, [](const ExplainedStep& step) {
        Json row{{"text", step.text}, {"type", nameOf(step.type)}};
        row.update(referencesOf(step.lanes));
        row["loss"] = orNull(step.loss);
        return row;
    });
    const std::optional<ObservedValue>& observed = explanation.observed;
    object["observed_is_rounding"] = observed ? Json(observed->isRounding) : Json();
    object["observed_origin"] = observed && observed->origin ? Json(nameOf(*observed->origin)) : Json();
    object["observed_reason"] = observed ? Json(observed->sentence) : Json();
    object["hazards"] = arrayOf(explanation.hazards, [](const HazardFound& found) { return nameOf(found.hazard); });
    object["hazard_reasons"] = arrayOf(explanation.hazards, [](const HazardFound& found) { return found.sentence; });
    object["results"] =
        arrayOf(explanation.answers, [&](const DeviceAnswer& answer) { return answerOf(explanation, answer); });
    return object;
}

Json objectOf(const Drift& drift)
{
    Json object = pointOf(drift.start);
    const auto nameAt = [&](std::size_t input) { return drift.start.formula.inputs.at(input).name; };
    object["feed"] = drift.followedInput().name;
    object["feeds"] = arrayOf(drift.fedInputs, nameAt);
    object["carried"] = arrayOf(drift.carriedInputs, nameAt);
    object["sentence"] = drift.sentence;
    object["ieee"] = arrayOf(drift.ieee.values, bitsText);
    object["ieee_ulp"] = arrayOf(drift.ieee.errors, ulpsOf);
    object["results"] = arrayOf(drift.results, [](const DeviceDrift& result) {
        return Json{{"device", result.device.value},
                    {"options", result.options.text()},
                    {"status", nameOf(result.status)},
                    {"message", orNull(result.message)},
                    {"bits", arrayOf(result.trajectory.values, bitsText)},
                    {"ulp", arrayOf(result.trajectory.errors, ulpsOf)},
                    {"first_difference", orNull(result.firstDifference)}};
    });
    return object;
}

Json objectOf(const Advice& advice)
{
    const auto resultOf = [&](const DeviceAdvice& result) {
        const std::optional<TriedOptions>& best = result.recommended;
        const BuildSettings settings = BuildSettings::of(advice[result.device], best ? best->options : OptionSet());
        return Json{{"device", result.device.value},
                    {"options", result.options.text()},
                    {"status", nameOf(result.status)},
                    {"message", orNull(result.message)},
                    {"sentence", result.sentence},
                    {"error", orNull(result.error)},
                    {"within_tolerance", result.isWithinTolerance},
                    {"culprits", result.culprits},
                    {"recommended", best ? Json(best->options.text()) : Json()},
                    {"relative_time", best ? orNull(best->relativeTime) : Json()},
                    {"differing", best ? orNull(best->differing) : Json()},
                    {"build_flags", best ? Json(settings.flags) : Json()},
                    {"build_pragma", orNull(settings.pragma)},
                    {"fastest", result.fastest ? Json(result.fastest->options.text()) : Json()},
                    {"ansel", orNull(anselSetting(advice, result))},
                    {"tried", arrayOf(result.tried, triedOf)},
                    {"remedies", arrayOf(result.remedies, remedyOf)}};
    };
    return {{"subject", advice.subject},
            {"metric", nameOf(advice.tolerance.metric)},
            {"tolerance", advice.matched ? Json() : Json(advice.tolerance.limit)},
            {"match", advice.matched ? Json(advice.matched->value) : Json()},
            {"count", advice.inputCount},
            {"results", arrayOf(advice.results, resultOf)}};
}

} // namespace json

std::string explanationJson(const Explanation& explanation)
{
    return json::textOf(json::objectOf(explanation));
}

std::string driftJson(const Drift& drift)
{
    return json::textOf(json::objectOf(drift));
}

std::string adviceJson(const Advice& advice)
{
    return json::textOf(json::objectOf(advice));
}

std::string reproJson(const std::string& file, const std::string& buildCommand, const Explanation& explanation)
{
    json::Json object{{"file", file}, {"build", buildCommand}};
    object.update(json::objectOf(explanation));
    return json::textOf(object);
}

} // namespace ulpscope
