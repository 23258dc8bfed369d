#include "core/number/scalar_text.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/number/big_float.h"

#include <fmt/core.h>

#include <charconv>

namespace ulpscope {
namespace {

std::optional<Scalar> parseRawBits(std::string_view text, ScalarType type)
{
    if (!text.starts_with("0x") || text.size() != 2 + 2 * byteSize(type)) {
        return std::nullopt;
    }
    std::uint64_t bits = 0;
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data() + 2, end, bits, 16).ptr != end) {
        return std::nullopt;
    }
    return Scalar(type, Bits(bits));
}

std::string shortestHalfText(Scalar value)
{
    constexpr int digitsThatAlwaysSuffice = 5;
    for (int digits = 1;; ++digits) {
        const Wide shortened = *parseReal(fmt::format("{:.{}g}", static_cast<double>(value.value()), digits));
        if (digits == digitsThatAlwaysSuffice || Scalar::rounded(ScalarType::Half, shortened) == value) {
            return fmt::format("{}", static_cast<double>(shortened));
        }
    }
}

} // namespace

bool isHexadecimal(std::string_view text)
{
    return lowerCase(text).find("0x") != std::string::npos;
}

std::optional<Wide> parseReal(std::string_view text)
{
    const std::string spelling = lowerCase(trimmed(text));
    if (spelling.find_first_of(",@") != std::string::npos) {
        return std::nullopt; // MPFR would take a locale's comma, and @ as an exponent.
    }
    BigFloat number(2 * BigFloat::widePrecision);
    char* end = nullptr;
    const int base = isHexadecimal(spelling) ? 16 : 10;
    const bool inexact = mpfr_strtofr(number, spelling.c_str(), &end, base, MPFR_RNDZ) != 0;
    if (spelling.empty() || end != spelling.data() + spelling.size()) {
        return std::nullopt;
    }
    if (inexact && mpfr_min_prec(number) <= BigFloat::widePrecision) {
        (spelling.starts_with('-') ? mpfr_nextbelow : mpfr_nextabove)(number);
    }
    return number.toWide();
}

Scalar parseScalar(std::string_view text, ScalarType type)
{
    const std::string spelling = lowerCase(trimmed(text));
    if (const auto raw = parseRawBits(spelling, type)) {
        return *raw;
    }
    const std::optional<Wide> number = parseReal(spelling);
    if (!number) {
        throw InputError(fmt::format("'{}' is not a number. Write a decimal such as 1.5, a hex float such as 0x1.8p0, "
                                     "inf, nan, or 0x and {} hex digits.",
                                     text, 2 * byteSize(type)));
    }
    if (isFloating(type) && isHexadecimal(spelling) && spelling.find_first_of("p.") == std::string::npos) {
        throw InputError(fmt::format("'{}' is ambiguous: the bits of a {} have {} hex digits and no sign, and a hex "
                                     "float has an exponent, as in 0x1.8p0.",
                                     text, nameOf(type), 2 * byteSize(type)));
    }
    const Scalar value = Scalar::rounded(type, *number);
    if (isFloating(type) ? std::isfinite(*number) && !value.isFinite() : value.value() != *number) {
        throw InputError(fmt::format("{} does not fit the type {}.", text, nameOf(type)));
    }
    return value;
}

std::string decimalText(Scalar value)
{
    if (value.isNan()) {
        return "nan";
    }
    switch (value.type()) {
    case ScalarType::Half: return shortestHalfText(value);
    case ScalarType::Float: return fmt::format("{}", static_cast<float>(value.value()));
    case ScalarType::Double: return fmt::format("{}", static_cast<double>(value.value()));
    default: return fmt::format("{:.0f}", value.value());
    }
}

std::string hexFloatText(Scalar value)
{
    if (!isFloating(value.type()) || !value.isFinite()) {
        return decimalText(value);
    }
    return fmt::format("{:a}", static_cast<double>(value.value()));
}

std::string bitsText(Scalar value)
{
    return fmt::format("0x{:0{}x}", value.bits().value, 2 * byteSize(value.type()));
}

} // namespace ulpscope
