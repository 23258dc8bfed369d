#pragma once

#include "core/math/formula/formula.h"

namespace ulpscope {

using StepId = Strong<std::size_t, struct StepTag>;

/// Names what a step computes: a built-in without a definition, or one of `operations`.
using OperationName = Strong<std::string, struct OperationTag>;

namespace operations {
inline const OperationName input{"input"};
inline const OperationName constant{"constant"};
inline const OperationName copy{"copy"};     ///< Only the step's type can change the value.
inline const OperationName select{"select"}; ///< The second argument unless the first is 0, else the third.
inline const OperationName add{"add"};
inline const OperationName subtract{"subtract"};
inline const OperationName multiply{"multiply"};
inline const OperationName divide{"divide"};
inline const OperationName negate{"negate"};
inline const OperationName less{"less"};
inline const OperationName lessEqual{"less_equal"};
inline const OperationName equal{"equal"};
inline const OperationName bitAnd{"bit_and"};
inline const OperationName bitOr{"bit_or"};
inline const OperationName bitXor{"bit_xor"};
inline const OperationName shiftLeft{"shift_left"};
inline const OperationName shiftRight{"shift_right"};
inline const OperationName reinterpret{"reinterpret"}; ///< Between a floating type and an integer type of its size.
} // namespace operations

struct Step {
    OperationName operation;
    /// A step of integer type truncates. Out of range it wraps if `wraps`, and is otherwise undefined.
    ScalarType type = ScalarType::Double;
    std::vector<StepId> arguments;
    bool wraps = false;
    /// Part of a built-in's definition, so that IEEE arithmetic does not round it.
    bool isInner = false;
    Scalar constant;
    std::size_t input = 0;
    Rounding rounding = Rounding::NearestEven; ///< Of a floating step, in IEEE arithmetic.
};

/// A formula as a list of scalar steps, which is what references evaluate. One sample is one lane; if the formula
/// crosses lanes, it is a whole vector, with an input and an output for each component.
struct Calculation {
    std::vector<Step> steps;
    std::vector<std::string> inputNames;
    std::vector<ScalarType> inputTypes;
    std::vector<std::string> outputNames;
    std::vector<StepId> outputs;
    std::size_t resultLanes = 1; ///< How many of the outputs are the result. Those stored through pointers follow.
    /// For each node of the formula, its step in each lane, or one for all of them.
    std::vector<std::vector<StepId>> stepsOfNodes;

    const Step& operator[](StepId id) const { return steps[id.value]; }
    std::vector<ScalarType> outputTypes() const;
    /// Whether no value that a kernel holds has 64 bits, so that doubles can estimate it.
    bool isNarrow() const;
};

enum class Definitions : std::uint8_t {
    Expand, ///< For references: every step is a primitive.
    Keep,   ///< For a library that has the functions itself. A second output is the operation "NAME.second".
};

Calculation lower(const Formula& formula, Width width, Definitions definitions = Definitions::Expand);

/// One rounded step together with its inner steps, as a calculation of its own.
struct IsolatedStep {
    Calculation calculation;
    std::vector<StepId> sources; ///< The steps of the whole that are its inputs.
};

IsolatedStep isolate(const Calculation& whole, StepId step);

} // namespace ulpscope
