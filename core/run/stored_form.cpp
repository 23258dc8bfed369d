#include "core/run/stored_form.h"

#include "core/base/text.h"
#include "core/formula/parser.h"
#include "core/number/scalar_text.h"

#include <nlohmann/json.hpp>

#include <algorithm>

using Json = nlohmann::json;

template <typename Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
    static void to_json(Json& json, const std::optional<Value>& value) { json = value ? Json(*value) : Json(); }
    static void from_json(const Json& json, std::optional<Value>& value)
    {
        value = json.is_null() ? std::nullopt : std::optional(json.get<Value>());
    }
};

template <typename Value, typename Tag>
struct nlohmann::adl_serializer<ulpscope::Strong<Value, Tag>> {
    static void to_json(Json& json, const ulpscope::Strong<Value, Tag>& strong) { json = strong.value; }
    static void from_json(const Json& json, ulpscope::Strong<Value, Tag>& strong) { json.get_to(strong.value); }
};

template <ulpscope::NamedEnum Enum>
struct nlohmann::adl_serializer<Enum> {
    static void to_json(Json& json, Enum value) { json = ulpscope::nameOf(value); }
    static void from_json(const Json& json, Enum& value)
    {
        value = ulpscope::fromName<Enum>(json.get<std::string>()).value();
    }
};

template <>
struct nlohmann::adl_serializer<ulpscope::Seconds> {
    static void to_json(Json& json, ulpscope::Seconds time) { json = time.count(); }
    static void from_json(const Json& json, ulpscope::Seconds& time) { time = ulpscope::Seconds(json.get<double>()); }
};

namespace ulpscope {

static void to_json(Json& json, Scalar value)
{
    json = std::string(nameOf(value.type())) + " " + bitsText(value);
}

static void from_json(const Json& json, Scalar& value)
{
    const std::vector<std::string> parts = words(json.get<std::string>());
    value = Scalar(fromName<ScalarType>(parts.at(0)).value(), Bits(std::stoull(parts.at(1), nullptr, 16)));
}

static void to_json(Json& json, const OptionSet& options)
{
    json = options.text();
}

static void from_json(const Json& json, OptionSet& options)
{
    options = OptionSet::parse(json.get<std::string>());
}

static void to_json(Json& json, const Formula& formula)
{
    json = {{"text", formula.text}, {"type", formula.type}};
}

static void from_json(const Json& json, Formula& formula)
{
    formula = parseFormula(json.at("text").get<std::string>(), json.at("type").get<ScalarType>());
}

static void to_json(Json& json, const PackedColumn& column)
{
    json = column.hash();
}

// These members' names are the file format. Renaming one needs a new format version and a migration.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Range, low, high)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InputSet, ranges, count, spacing)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Probe, name, suite, group, formula, inputs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FpConfig, bits)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(IlogbMacros, ofZero, ofNan)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Claims, isBoundByOpenCl, isEmbeddedProfile, types, ilogb)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Observation, type, topic, claimed, measured, contradictsClaim)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Device, id, label, name, platform, driverVersion, apiVersion, languageVersion, api,
                                   kind, claims, note, behaviour)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plan, probes, widths, devices, optionSets, effort, screen, searchTime, timeout,
                                   observesBehaviour)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Run, plan, started, programVersion)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CellKey, probe, width, device, options)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Witness, inputs, results, output, lanes, lane)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Counts, flushed, specialMismatches, unwritten, undecided, undefined)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Figures, coverage, count, apart, fingerprint, maxUlp, worst, scale,
                                                scaledError, ieeeScaledError, worstScaled, grade, lostNumber,
                                                ieeeLosesNumbersToo, verdict, reason, proof, timePerValue)

namespace stored {
namespace {

std::string textOf(const Json& json)
{
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json jsonOf(const PackedResults& results)
{
    return {{"values", results.values}, {"unwritten", results.unwritten}};
}

} // namespace

std::string headerText(const Run& run)
{
    return textOf(run);
}

std::string cellText(const Cell& cell)
{
    return textOf({{"key", cell.key},
                   {"status", cell.status},
                   {"message", cell.message},
                   {"figures", cell.figures},
                   {"results", jsonOf(cell.results)},
                   {"extraInputs", cell.extraInputs},
                   {"extraResults", jsonOf(cell.extraResults)},
                   {"binHashes", cell.binHashes},
                   {"sweepTime", cell.sweepTime}});
}

std::vector<PackedColumn> columnsOf(const Cell& cell)
{
    std::vector<PackedColumn> columns;
    for (const PackedTable* table : {&cell.results.values, &cell.extraInputs, &cell.extraResults.values}) {
        columns.insert(columns.end(), table->begin(), table->end());
    }
    for (const auto* column : {&cell.results.unwritten, &cell.extraResults.unwritten, &cell.binHashes}) {
        if (*column) {
            columns.push_back(**column);
        }
    }
    return columns;
}

Run readHeader(const std::string& text)
{
    return Json::parse(text).get<Run>();
}

Cell readCell(const std::string& text, const Plan& plan, const std::map<ContentHash, PackedColumn>& columns)
{
    const auto column = [&](const Json& hash) {
        return hash.is_null() ? std::nullopt : std::optional(columns.at(hash.get<ContentHash>()));
    };
    const auto table = [&](const Json& hashes) {
        PackedTable packed;
        std::ranges::transform(hashes, std::back_inserter(packed),
                               [&](const Json& hash) { return column(hash).value(); });
        return packed;
    };
    const auto results = [&](const Json& json) {
        return PackedResults{table(json.at("values")), column(json.at("unwritten"))};
    };

    const Json json = Json::parse(text);
    Cell cell{json.at("key").get<CellKey>(),
              json.at("status").get<Status>(),
              json.at("message").get<std::string>(),
              json.at("figures").get<std::optional<Figures>>(),
              results(json.at("results")),
              table(json.at("extraInputs")),
              results(json.at("extraResults")),
              column(json.at("binHashes")),
              json.value("sweepTime", Json()).get<std::optional<Seconds>>()};
    if (cell.key.probe.value >= plan.probes.size() ||
        std::ranges::count(plan.devices, cell.key.device, &Device::id) == 0) {
        throw std::runtime_error("a cell belongs to no probe or device of the run");
    }
    return cell;
}

} // namespace stored
} // namespace ulpscope
