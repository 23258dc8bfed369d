#pragma once

#include "core/math/formula/formula.h"
#include "core/records/launch/launch.h"

#include <map>

namespace ulpscope {

/// A scalar or a vector.
struct NumberType {
    ScalarType scalar = ScalarType::Float;
    unsigned lanes = 1;

    /// As OpenCL spells it.
    std::string name() const { return std::string(nameOf(scalar)) + (lanes > 1 ? std::to_string(lanes) : ""); }
    NumberType with(ScalarType other) const { return {other, lanes}; }

    auto operator<=>(const NumberType&) const = default;
};

/// Bytes of one of a source's files.
struct FileSpan {
    std::size_t file = 0;
    SourceSpan span;
};

struct Expression {
    SourceSpan span;                ///< In the listing's `text`.
    std::optional<NumberType> type; ///< After C's conversions, but before a scalar is spread over a vector.
    /// Where a person would edit it, which may be in a macro's definition. Nothing if macros make it of several pieces.
    std::optional<FileSpan> written;
    std::optional<std::size_t> operation; ///< The one that it is, in any parentheses.
    bool isConstant = false;
    bool isConverted = false; ///< It is written in another type than `type`.
};

/// Whether adding the number rounds to a whole one, as in `(x + 0x1.8p23f) - 0x1.8p23f`. A reference must not be more
/// precise there.
constexpr bool roundsToWhole(double number, ScalarType type)
{
    const auto unit = static_cast<double>(std::uint64_t{1} << (formatOf(type).precision - 1));
    return type != ScalarType::Half &&
           (number == unit || number == 1.5 * unit || number == -unit || number == -1.5 * unit);
}

/// One use of floating-point arithmetic whose operands are not all constants.
struct Operation {
    enum class Kind : std::uint8_t {
        Arithmetic,
        Assignment, ///< As in `a += b`, whose name is "+". `a++` is one too, with a single operand.
        Negation,
        Comparison,
        Call,       ///< Of a built-in.
        Truncation, ///< A conversion to an integer type.
    };

    Kind kind = Kind::Arithmetic;
    std::string name; ///< The operator, or the function as it is spelled.
    NumberType type;  ///< In which it computes.
    SourceLine line;
    Expression whole;
    std::vector<Expression> operands;
    std::optional<FileSpan> nameWritten;
    bool isPostfix = false;
    /// For an assignment whose target must be evaluated only once, the address space of a pointer to it.
    std::optional<std::string> targetSpace;
};

/// A value that a statement assigns, returns or stores.
struct StatementValue {
    std::string label; ///< As in "sum", "out[i]" or "return".
    SourceLine line;
    Expression value;
    std::size_t function = 0; ///< Where the body that holds it starts.
};

/// A private scalar of a floating type.
struct Variable {
    std::string name;
    std::size_t function = 0;
    ScalarType type = ScalarType::Float;
    /// Nothing unless its type can be changed there for it and the others of its declaration, and for nothing else.
    std::optional<FileSpan> typeWritten;
};

/// The place where one more parameter or argument can be added to a function of the user's or to a call of one.
struct ListEnd {
    SourceSpan span; ///< The closing parenthesis, with a `void` before it.
    bool isEmpty = false;
    bool isCall = false;
    bool isOfKernel = false; ///< Of the kernel that is launched.
};

struct KernelSignature {
    std::string name;
    SourceLine line;
    std::vector<Parameter> parameters;
    WorkSize requiredGroup; ///< From reqd_work_group_size; or empty.
};

/// A program that was made from another, or why there is none.
struct DerivedText {
    std::string text;
    std::string obstacle;
};

/// What a CUDA kernel is called once it is translated. It has one more parameter, for its dynamic shared memory.
inline constexpr std::string_view translatedKernelName = "cuda_kernel_entry";

/// One kernel of a source, as clang read it for one kind of device.
struct Listing {
    KernelSource source;                  ///< With all the files that it includes.
    std::vector<std::string> kernelNames; ///< All that the source has.
    KernelSignature kernel;
    /// What a driver is given: the user's text, with its included files and -D definitions in place.
    std::string wholeText;
    /// For a CUDA file with host code or the host's headers, which NVRTC cannot take. `wholeText` is then `text`.
    bool isDeviceCodeOnly = false;
    /// The kernel and what it uses, preprocessed but for the driver's own macros, with line markers.
    std::string text;
    /// Macros that the source tests and that a driver may define.
    std::vector<std::string> testedMacros;

    std::vector<Operation> operations; ///< An outer one comes before those in its operands.
    std::vector<StatementValue> values;
    std::vector<Variable> variables;
    std::vector<ListEnd> listEnds;
    std::size_t kernelBodyStart = 0; ///< Just after its brace.
    bool usesDouble = false;         ///< For more than a literal.
    bool usesHalf = false;           ///< In arithmetic.

    /// As in `out[atomic_inc(count)] = x`, where the order of the work-items decides what lies where.
    bool usesAtomicCounter = false;

    DerivedText wide;        ///< Of OpenCL C: with its values in double, and its memory laid out as before.
    DerivedText translation; ///< Of CUDA: as OpenCL C.
};

/// What a device's compiler has that changes how source is read.
struct Dialect {
    bool hasDouble = true;
    bool hasHalf = true;
    std::vector<std::string> flags; ///< Beyond the source's own: -D, -U and those of OpenCL that change types.

    auto operator<=>(const Dialect&) const = default;
};

struct ReadRequest {
    KernelSource source;
    std::string kernel; ///< Empty for the last one.
    Dialect dialect;
    /// If it is given, files that the source lacks are read from the disk, starting here.
    std::optional<std::string> folder;
};

} // namespace ulpscope
