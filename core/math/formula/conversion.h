#pragma once

#include "core/basics/number/scalar.h"

#include <optional>
#include <string>

namespace ulpscope {

/// One of OpenCL's conversions between two scalar types.
struct Conversion {
    enum class Spelling : std::uint8_t { Cast, Convert, LoadHalf, StoreHalf };

    Spelling spelling = Spelling::Convert;
    ScalarType from = ScalarType::Float;
    ScalarType to = ScalarType::Int;
    bool saturates = false;
    std::optional<Rounding> mode; ///< As spelled.

    /// Reads `convert_int_sat_rte`, `vstore_half_rtz` or `vload_half`, and passes over a vector width in it.
    /// It cannot know `from`.
    static std::optional<Conversion> named(std::string_view name);
    /// As OpenCL spells it for vectors of `lanes`; a cast as "(int)".
    std::string name(unsigned lanes = 1) const;
    /// The spelling that gives the same on every device, if this one does not.
    std::optional<Conversion> portable() const;

    /// Without a mode, toward zero for an integer, and `usual` for a floating type.
    Rounding rounding(Rounding usual = Rounding::NearestEven) const;
    /// The whole number that a value becomes on its way to an integer type.
    Wide whole(Wide value) const;
    /// What the specification prescribes; nothing where it leaves the result to the implementation.
    std::optional<Scalar> resultFor(Scalar input, Rounding usual = Rounding::NearestEven) const;

    bool operator==(const Conversion&) const = default;
};

/// The low bits of a whole number.
Scalar wrapped(ScalarType type, Wide whole);

} // namespace ulpscope
