#pragma once

#include "core/math/formula/lowered.h"
#include "core/records/probe/input_set.h"
#include <stop_token>

namespace ulpscope {

/// Changes to a probe's usual inputs.
struct InputChoices {
    /// Each is NAME=LO:HI, or LO:HI for every floating input. A probe without that input ignores it.
    std::vector<std::string> ranges;
    std::optional<std::size_t> samples;
    std::optional<Spacing> spacing;
    std::string where;

    /// Choices that give these inputs whatever the defaults are.
    static InputChoices spelling(const InputSet& inputs);
    bool operator==(const InputChoices&) const = default;
};

/// A formula in one type, with the inputs to try.
struct Probe {
    std::string name;
    std::string suite; ///< Empty for a user's formula.
    std::string group;
    Formula formula;
    InputSet inputs;
    InputChoices request; ///< What was asked for, so that a report can say how to ask again.
};

struct CatalogueEntry {
    std::string name;
    std::string suite;
    std::string group;
    std::string formula;
    std::optional<ScalarType> onlyType; ///< For one whose formula names its own types.
    Syntax syntax = Syntax::Current;    ///< An earlier one is only for the formula of a saved run.
    bool hasOwnKernel = false;          ///< See Formula::ownKernel.
    std::string range;                  ///< In place of its suite's.
    std::optional<std::size_t> samples; ///< In place of its suite's.
    std::string original;               ///< The text of the formula that this one is a rewrite of; or empty.
    SourceChoices choices;
    std::shared_ptr<const Lowered> lowered; ///< What clang made of the formula or its original, if that is known.

    /// One that is read as this formula was.
    static CatalogueEntry of(const Formula& formula);
    /// As readFormula() does, but with what is known in place of clang.
    Formula read(std::optional<ScalarType> type, const std::stop_token& stop = {}) const;
    /// As readPlainFormula() does, but with what is known. It never waits.
    Formula readAtOnce(std::optional<ScalarType> type) const;
};

/// A suite's probes, and what it runs unless told otherwise.
struct Suite {
    std::string name;
    std::vector<CatalogueEntry> entries;
    std::vector<ScalarType> types;
    std::vector<Width> widths;
    bool usesStandardOptionSets = false;
    std::string range; ///< For every input; empty for all values.
    std::size_t samples = 200'000;
    std::optional<Spacing> spacing; ///< In place of defaultSpacing().
};

const std::vector<Suite>& suites();
/// Throws InputError.
const Suite& suiteNamed(std::string_view name);
const CatalogueEntry& entryNamed(const Suite& suite, std::string_view name);
/// The same, but a name that only starts others, as convert_float starts convert_float(int), means them all.
std::vector<CatalogueEntry> entriesNamed(const Suite& suite, std::string_view name);

/// Throws InputError. An entry of no suite is a user's formula, and takes every value of the type by default.
Probe makeProbe(const CatalogueEntry& entry, std::optional<ScalarType> type, const InputChoices& choices = {});

} // namespace ulpscope
