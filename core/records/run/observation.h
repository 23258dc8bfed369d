#pragma once

#include "core/basics/number/scalar_type.h"

#include <optional>
#include <string>
#include <vector>

namespace ulpscope {

/// Something that a device advertises, next to what it was seen to do.
struct Observation {
    enum class Topic : std::uint8_t {
        SubnormalInputs,
        SubnormalResults,
        Fusing,
        Rounding,
        Divide,
        SquareRoot,
        DivideWithOption,
        SquareRootWithOption,
        NotMeasured
    };
    enum class Behaviour : std::uint8_t {
        NoClaim,
        Kept,
        MayBeFlushed,
        KeptByArithmetic,
        Flushed,
        FlushedBySome,
        HasFma,
        NoFma,
        Fused,
        NotFused,
        NearestEven,
        NearestAway,
        Upward,
        Downward,
        TowardZero,
        CorrectlyRounded,
        CorrectOnRequest,
        NotCorrectlyRounded
    };
    struct Words {
        std::string topic;
        std::string claimed;
        std::string measured;
    };

    ScalarType type = ScalarType::Float;
    Topic topic = Topic::NotMeasured;
    Behaviour claimed = Behaviour::NoClaim;
    Behaviour measured = Behaviour::NoClaim;
    bool contradictsClaim = false;               ///< It does less than it claims. Doing more is allowed.
    std::vector<std::string> flushingOperations; ///< As a formula spells them.
    std::uint64_t samples = 0;                   ///< On which correct rounding was tried.
    std::uint64_t misrounded = 0;
    std::string log; ///< Of the failure, if it was not measured.
    /// Runs of formats 1 and 2 hold only these, the type and `contradictsClaim`.
    std::optional<Words> storedWords;

    Words words() const;
};

constexpr auto enumNames(Observation::Topic)
{
    return std::array{
        "subnormal-inputs",   "subnormal-results",       "fusing",      "rounding", "divide", "square-root",
        "divide-with-option", "square-root-with-option", "not-measured"};
}

constexpr auto enumNames(Observation::Behaviour)
{
    return std::array{"no-claim",
                      "kept",
                      "may-be-flushed",
                      "kept-by-arithmetic",
                      "flushed",
                      "flushed-by-some",
                      "has-fma",
                      "no-fma",
                      "fused",
                      "not-fused",
                      "nearest-even",
                      "nearest-away",
                      "upward",
                      "downward",
                      "toward-zero",
                      "correctly-rounded",
                      "correct-on-request",
                      "not-correctly-rounded"};
}

} // namespace ulpscope
