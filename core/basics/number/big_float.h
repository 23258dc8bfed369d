#pragma once

#include "core/basics/number/scalar_type.h"

#include <cstdint>
#include <string>

// The macro forms reach into the struct, which a BigFloat is not.
#define MPFR_USE_NO_MACRO
#include <mpfr.h>

namespace ulpscope {

/// Owns an MPFR number, and converts to the pointers that MPFR's functions take.
class BigFloat {
public:
    static constexpr mpfr_prec_t widePrecision = std::numeric_limits<Wide>::digits;

    /// NaN, with room for `precision` bits.
    explicit BigFloat(mpfr_prec_t precision);
    BigFloat() : BigFloat(widePrecision) {}
    static BigFloat exactly(Wide value);
    static BigFloat copyOf(mpfr_srcptr value);

    BigFloat(const BigFloat& other) : BigFloat(copyOf(other)) {}
    BigFloat(BigFloat&& other) noexcept;
    BigFloat& operator=(BigFloat other) noexcept;
    ~BigFloat();

    operator mpfr_ptr() { return m_value; }
    operator mpfr_srcptr() const { return m_value; }

    /// Rounded to odd, so that rounding it again to any floating type gives what a single rounding would.
    /// A finite value beyond 2^±16000 is clamped there.
    Wide toWide() const;

    /// Decimal, with that many significant digits.
    std::string toText(int digits) const;

private:
    mpfr_t m_value;
};

} // namespace ulpscope
