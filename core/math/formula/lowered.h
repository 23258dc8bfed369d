#pragma once

#include "core/basics/number/scalar_type.h"

#include <map>
#include <string>
#include <vector>

namespace ulpscope {

/// How to read pasted code. What is left empty is chosen or inferred.
struct SourceChoices {
    std::string function;
    std::string output;
    std::vector<std::string> flags;           ///< -DNAME=VALUE and -IFOLDER.
    std::map<std::string, std::string> types; ///< Of names that the text does not declare.

    bool operator==(const SourceChoices&) const = default;
};

/// What clang made of pasted code. A run stores it, and so opens without clang and with the same meaning.
struct Lowered {
    std::string text; ///< A formula that declares every input.
    ScalarType type = ScalarType::Float;
    SourceChoices choices;

    std::string function; ///< Empty for statements.
    std::vector<std::string> functions;
    std::string output;
    std::vector<std::string> outputs;
    std::map<std::string, std::string> inferredTypes;
    /// Names that may be given a value, each with the input that takes it, or with none if the result needs none.
    std::map<std::string, std::string> otherNames;
    std::vector<std::string> assumptions; ///< As sentences.

    unsigned vectorWidth = 1;
    bool hasWholeVectors = false; ///< Otherwise each lane of a vector is an input or a variable of its own.
};

} // namespace ulpscope
