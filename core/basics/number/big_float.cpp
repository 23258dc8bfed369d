#include "core/basics/number/big_float.h"

#include <fmt/core.h>

#include <cmath>
#include <memory>

namespace ulpscope {
namespace {

/// MPFR keeps constants such as pi for each thread, and cannot tell when the thread ends.
struct ThreadCaches {
    ~ThreadCaches() { mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE); }
};

} // namespace

BigFloat::BigFloat(mpfr_prec_t precision)
{
    thread_local const ThreadCaches caches;
    mpfr_init2(m_value, precision);
}

BigFloat BigFloat::exactly(Wide value)
{
    BigFloat result;
    mpfr_set_ld(result, value, MPFR_RNDN);
    mpfr_setsign(result, result, std::signbit(value), MPFR_RNDN);
    return result;
}

BigFloat BigFloat::copyOf(mpfr_srcptr value)
{
    BigFloat result(mpfr_get_prec(value));
    mpfr_set(result, value, MPFR_RNDN);
    return result;
}

BigFloat::BigFloat(BigFloat&& other) noexcept
{
    m_value[0] = other.m_value[0];
    other.m_value->_mpfr_d = nullptr;
}

BigFloat& BigFloat::operator=(BigFloat other) noexcept
{
    std::swap(m_value[0], other.m_value[0]);
    return *this;
}

BigFloat::~BigFloat()
{
    if (m_value->_mpfr_d != nullptr) {
        mpfr_clear(m_value);
    }
}

Wide BigFloat::toWide() const
{
    constexpr int exponentLimit = 16000;
    const Wide sign = mpfr_signbit(m_value) ? -1 : 1;
    if (!mpfr_regular_p(m_value)) {
        return std::copysign(mpfr_get_ld(m_value, MPFR_RNDN), sign);
    }
    const mpfr_exp_t exponent = mpfr_get_exp(m_value);
    if (std::abs(exponent) > exponentLimit) {
        return std::ldexp(sign * 1.5L, exponent > 0 ? exponentLimit : -exponentLimit);
    }
    BigFloat odd;
    if (mpfr_set(odd, m_value, MPFR_RNDZ) != 0 && mpfr_min_prec(odd) < widePrecision) {
        (sign > 0 ? mpfr_nextabove : mpfr_nextbelow)(odd);
    }
    return mpfr_get_ld(odd, MPFR_RNDN);
}

std::string BigFloat::toText(int digits) const
{
    if (!mpfr_regular_p(m_value)) {
        return mpfr_nan_p(m_value) ? "nan" : fmt::format("{}", mpfr_get_d(m_value, MPFR_RNDN));
    }
    // mpfr_printf would use the locale's decimal point.
    mpfr_exp_t point = 0;
    const std::unique_ptr<char, void (*)(char*)> raw(mpfr_get_str(nullptr, &point, 10, digits, m_value, MPFR_RNDN),
                                                     mpfr_free_str);
    const std::string sign = mpfr_signbit(m_value) ? "-" : "";
    std::string figures = raw.get() + sign.size();
    figures.erase(figures.find_last_not_of('0') + 1);

    std::string exponent;
    if (point < -4 || point > digits) {
        exponent = fmt::format("e{:+}", point - 1);
        point = 1;
    }
    if (point <= 0) {
        return sign + "0." + std::string(-point, '0') + figures;
    }
    if (point < std::ssize(figures)) {
        figures.insert(point, ".");
    } else {
        figures.resize(point, '0');
    }
    return sign + figures + exponent;
}

} // namespace ulpscope
