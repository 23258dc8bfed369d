#pragma once

// How each record of a run is written as JSON. It is slow to compile.
#include "core/basics/base/text.h"
#include "core/basics/number/scalar_text.h"
#include "core/records/run/run.h"
#include "core/results/formats/stored_formula.h"

#include <nlohmann/json.hpp>

template <typename Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
    static void to_json(nlohmann::json& json, const std::optional<Value>& value)
    {
        json = value ? nlohmann::json(*value) : nlohmann::json();
    }
    static void from_json(const nlohmann::json& json, std::optional<Value>& value)
    {
        value = json.is_null() ? std::nullopt : std::optional(json.get<Value>());
    }
};

template <typename Value, typename Tag>
struct nlohmann::adl_serializer<ulpscope::Strong<Value, Tag>> {
    static void to_json(nlohmann::json& json, const ulpscope::Strong<Value, Tag>& strong) { json = strong.value; }
    static void from_json(const nlohmann::json& json, ulpscope::Strong<Value, Tag>& strong)
    {
        json.get_to(strong.value);
    }
};

template <ulpscope::NamedEnum Enum>
struct nlohmann::adl_serializer<Enum> {
    static void to_json(nlohmann::json& json, Enum value) { json = ulpscope::nameOf(value); }
    static void from_json(const nlohmann::json& json, Enum& value)
    {
        value = ulpscope::fromName<Enum>(json.get<std::string>()).value();
    }
};

template <typename Value>
struct nlohmann::adl_serializer<std::shared_ptr<const Value>> {
    static void to_json(nlohmann::json& json, const std::shared_ptr<const Value>& value) { json = *value; }
    static void from_json(const nlohmann::json& json, std::shared_ptr<const Value>& value)
    {
        value = std::make_shared<const Value>(json.get<Value>());
    }
};

template <>
struct nlohmann::adl_serializer<ulpscope::Seconds> {
    static void to_json(nlohmann::json& json, ulpscope::Seconds time) { json = time.count(); }
    static void from_json(const nlohmann::json& json, ulpscope::Seconds& time)
    {
        time = ulpscope::Seconds(json.get<double>());
    }
};

namespace ulpscope {

inline void to_json(nlohmann::json& json, Scalar value)
{
    json = std::string(nameOf(value.type())) + " " + bitsText(value);
}

inline void from_json(const nlohmann::json& json, Scalar& value)
{
    const std::vector<std::string> parts = words(json.get<std::string>());
    value = Scalar(fromName<ScalarType>(parts.at(0)).value(), Bits(std::stoull(parts.at(1), nullptr, 16)));
}

inline void to_json(nlohmann::json& json, const OptionSet& options)
{
    json = options.text();
}

inline void from_json(const nlohmann::json& json, OptionSet& options)
{
    options = OptionSet::parse(json.get<std::string>());
}

inline void to_json(nlohmann::json& json, const PackedColumn& column)
{
    json = column.hash();
}

// These members' names are the file format. Renaming one needs a new format version and a migration.
// WITH_DEFAULT marks the records that have members which an earlier format lacks.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Range, low, high)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(GivenRows::Reading, columns, results, fixedInputs, decimalMark, header)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InputSet, ranges, count, spacing)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InputChoices, ranges, samples, spacing)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Probe, name, suite, group, formula, inputs, request)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FpConfig, bits)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(IlogbMacros, ofZero, ofNan)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Claims, isBoundByOpenCl, isEmbeddedProfile, types, ilogb)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Observation, type, topic, claimed, measured, contradictsClaim)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ImageFormat, order, channelType)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SupportedImageFormat, format, isReadable, isWritable)

struct StoredDevice : Device {};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(StoredDevice, id, label, name, platform, driverVersion, apiVersion,
                                                languageVersion, api, kind, claims, note, behaviour, imageFormats)

inline void to_json(nlohmann::json& json, const Device& device)
{
    json = StoredDevice{device};
}

inline void from_json(const nlohmann::json& json, Device& device)
{
    device = static_cast<const Device&>(json.get<StoredDevice>());
    device.claims.version = openClVersionOf(device);
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Plan, probes, widths, devices, optionSets, effort, screen, searchTime,
                                                timeout, observesBehaviour, expectsDriver)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CellKey, probe, width, device, options)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Witness, inputs, results, output, lanes, lane, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OverflowStretch, from, to, behaviour, constant)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OutOfRange, behaviour, stretches, ofNan, ofPlusInfinity, ofMinusInfinity)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Counts, flushed, specialMismatches, unwritten, undecided, undefined)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InputValue, lanes, typed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InputPoint, formula, width, values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StepEvidence, text, alone, results)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Figures, coverage, count, apart, fingerprint, maxUlp, worst, scale,
                                                scaledError, ieeeScaledError, worstScaled, grade, lostNumber,
                                                ieeeLosesNumbersToo, nonFinite, outsideDomain, verdict, reason, proof,
                                                guiltyStep, timePerValue, outOfRange, mismatches, filterWeights)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Run, plan, started, programVersion)

} // namespace ulpscope
