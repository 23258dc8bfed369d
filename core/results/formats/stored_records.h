#pragma once

// How each record of a run is written as JSON. It is slow to compile.
#include "core/basics/number/json_values.h"
#include "core/records/probe/probe_kind.h"
#include "core/records/run/run.h"
#include "core/results/formats/stored_formula.h"

#include <charconv>

template <typename Value>
struct nlohmann::adl_serializer<std::shared_ptr<const Value>> {
    static void to_json(nlohmann::json& json, const std::shared_ptr<const Value>& value) { json = *value; }
    static void from_json(const nlohmann::json& json, std::shared_ptr<const Value>& value)
    {
        value = std::make_shared<const Value>(json.get<Value>());
    }
};

/// As text, since an error in ULP can exceed every double.
template <>
struct nlohmann::adl_serializer<ulpscope::Wide> {
    static void to_json(nlohmann::json& json, ulpscope::Wide value)
    {
        std::array<char, 64> text{};
        json = std::string(text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr);
    }
    static void from_json(const nlohmann::json& json, ulpscope::Wide& value)
    {
        const std::string text = json;
        std::from_chars(text.data(), text.data() + text.size(), value);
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
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(InputSet, ranges, count, spacing, where)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(InputChoices, ranges, samples, spacing, where)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Probe, name, suite, group, formula, inputs, request)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FpConfig, bits)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(IlogbMacros, ofZero, ofNan)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Claims, isBoundByOpenCl, isEmbeddedProfile, types, ilogb)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ImageFormat, order, channelType)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SupportedImageFormat, format, isReadable, isWritable)

struct StoredObservation : Observation {};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoredObservation, type, topic, claimed, measured, contradictsClaim,
                                   flushingOperations, samples, misrounded, log)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Observation::Words, topic, claimed, measured)

/// One that was read from format 1 or 2 is written as it was read.
inline void to_json(nlohmann::json& json, const Observation& seen)
{
    json = seen.storedWords ? nlohmann::json(*seen.storedWords) : nlohmann::json(StoredObservation{seen});
    json.update({{"type", seen.type}, {"contradictsClaim", seen.contradictsClaim}});
}

inline void from_json(const nlohmann::json& json, Observation& seen)
{
    if (json.contains("samples")) {
        seen = static_cast<const Observation&>(json.get<StoredObservation>());
    } else {
        seen = {.type = json.at("type"),
                .contradictsClaim = json.at("contradictsClaim"),
                .storedWords = json.get<Observation::Words>()};
    }
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PrintPrecision, digits, decimals)

struct StoredDevice : Device {};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(StoredDevice, id, label, name, platform, driverVersion, apiVersion,
                                                languageVersion, api, kind, claims, note, behaviour, imageFormats,
                                                printPrecision)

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
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Counts, flushed, specialMismatches, unwritten, undecided, undefined)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InputValue, lanes, typed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InputPoint, formula, width, values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StepEvidence, text, alone, results)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HostFallback, cause, inputs, log)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Limit, kind, bound, allowsDerivedForm)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Waiver, kind, subject)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NoLimit, allowsDerivedForm)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WithinLimit, limit, hasUnjudgedInputs, bindsNonFinite)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BrokenRule, kind, required, limit, error, rounding)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BrokenByStep, results, stepProof, rule)

/// Calls `visit` with the stored name and an instance of each kind of reason that is a record.
inline void forEachReasonRecord(const auto& visit)
{
    visit("waiver", Waiver());
    visit("noLimit", NoLimit());
    visit("withinLimit", WithinLimit());
    visit("brokenRule", BrokenRule());
    visit("brokenByStep", BrokenByStep());
}

inline void to_json(nlohmann::json& json, const Reason& reason)
{
    const auto* sentence = std::get_if<StoredSentence>(&reason);
    json = sentence ? nlohmann::json(*sentence) : nlohmann::json();
    forEachReasonRecord([&]<typename Record>(const char* name, const Record&) {
        if (const auto* record = std::get_if<Record>(&reason)) {
            json[name] = *record;
        }
    });
}

inline void from_json(const nlohmann::json& json, Reason& reason)
{
    reason = json.is_string() ? Reason(json.get<StoredSentence>()) : Reason();
    forEachReasonRecord([&]<typename Record>(const char* name, const Record&) {
        if (json.contains(name)) {
            reason = json.at(name).get<Record>();
        }
    });
}

struct StoredFigures : Figures {};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(StoredFigures, coverage, count, excluded, fingerprint, maxUlp, worst,
                                                scale, scaledError, ieeeScaledError, worstScaled, grade,
                                                nonFiniteWitness, ieeeIsNonFiniteToo, nonFinite, outsideDomain, verdict,
                                                reason, proof, guiltyStep, timePerValue, isComparedWithIeee)

inline void to_json(nlohmann::json& json, const Figures& figures)
{
    json = StoredFigures{figures};
    for (const ProbeKind* kind : probeKinds()) {
        kind->storeFigures(figures, json);
    }
}

inline void from_json(const nlohmann::json& json, Figures& figures)
{
    figures = static_cast<Figures&&>(json.get<StoredFigures>());
    // Formats 1 and 2 have other names for these.
    figures.excluded = json.value("apart", figures.excluded);
    figures.nonFiniteWitness = json.value("lostNumber", figures.nonFiniteWitness);
    figures.ieeeIsNonFiniteToo = json.value("ieeeLosesNumbersToo", figures.ieeeIsNonFiniteToo);
    for (const ProbeKind* kind : probeKinds()) {
        kind->loadFigures(json, figures);
    }
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Run, plan, started, programVersion)

} // namespace ulpscope
