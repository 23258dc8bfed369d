#pragma once

#include "core/source/decoder/emitter.h"

namespace ulpscope::interpreter {

/// A call of a function that the kernel's source does not define.
struct BuiltinCall {
    struct Operand {
        ScalarType type = ScalarType::Int; ///< Of its lanes. An integer's is signed, since LLVM does not say.
        Lanes lanes;
        bool isPointer = false;

        /// A scalar stands for each lane.
        Register operator[](std::size_t lane) const { return lanes[lane % lanes.size()]; }
    };

    std::string name;
    /// The parameters' types, demangled, as in "unsigned int volatile AS1*" and "float vector[4]".
    std::vector<std::string> spellings;
    std::vector<Operand> operands;
    ScalarType resultType = ScalarType::Int;
    std::size_t resultLanes = 0;
    bool isResultUsed = false;

    /// With its sign.
    ScalarType typeOf(std::size_t operand) const;
};

/// Returns the result's registers. Throws Obstacle for a function that the interpreter lacks.
Lanes emitBuiltin(Emitter& out, BuiltinCall call);

// Each family gives nothing for a call that is not one of its own.
std::optional<Lanes> emitArithmetic(Emitter& out, const BuiltinCall& call);
std::optional<Lanes> emitMemoryAccess(Emitter& out, const BuiltinCall& call);
std::optional<Lanes> emitCooperation(Emitter& out, const BuiltinCall& call);

template <typename MakeLane>
Lanes lanesFrom(std::size_t count, MakeLane makeLane)
{
    Lanes lanes(count);
    for (std::size_t lane = 0; lane < count; ++lane) {
        lanes[lane] = makeLane(lane);
    }
    return lanes;
}

} // namespace ulpscope::interpreter
