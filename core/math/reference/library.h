#pragma once

#include "core/math/formula/calculation.h"

#include <tuple>

namespace ulpscope {

/// Applies a function to `count` values of each argument.
template <typename Real>
using BlockFunction = void (*)(const Real* const* arguments, Real* results, std::size_t count);

/// An operation as the host computes it in floating point: quickly, and not always correctly rounded.
struct LibraryFunction {
    /// How values at the ends of an interval bound those inside it.
    enum class Shape : std::uint8_t {
        Monotone,  ///< In each argument, on either side of zero.
        Power,     ///< Monotone, except over the exponents of a negative base.
        Wave,      ///< The slope never exceeds 4.
        Sawtooth,  ///< Rises between jumps that lie at least 1 apart.
        Irregular, ///< They do not.
    };
    enum class Accuracy : std::uint8_t {
        Exact,
        Sum,     ///< Correctly rounded, and the rounding error of a sum can be computed.
        Product, ///< Correctly rounded, and exact for two floats.
        Rounded,
        Approximate,
    };

    std::tuple<BlockFunction<float>, BlockFunction<double>, BlockFunction<Wide>> versions;
    Shape shape = Shape::Monotone;
    Accuracy accuracy = Accuracy::Approximate;
    bool isInCLibrary = true; ///< Otherwise it is put together here, and says nothing about the C library.

    /// Gamma is allowed more error than the others.
    int toleranceFactor() const { return shape == Shape::Irregular ? 4 : 1; }
    /// A sine or tangent is no smaller than its reduced argument, so that its zeros are exact.
    bool neverUnderflows() const { return shape == Shape::Wave || shape == Shape::Sawtooth; }

    template <typename Real>
    BlockFunction<Real> in() const
    {
        return std::get<BlockFunction<Real>>(versions);
    }
};

const LibraryFunction* findLibraryFunction(const OperationName& operation);

/// The operation in the widest vector instructions that the processor has, or null.
BlockFunction<double> vectorVersionOf(const OperationName& operation);

} // namespace ulpscope
