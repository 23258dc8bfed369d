#include "core/data/plain_number.h"

#include "core/base/error.h"
#include "core/data/refusals.h"
#include "core/number/scalar_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace ulpscope {
namespace {

template <typename Number>
std::optional<Number> fromChars(std::string_view text, auto... format)
{
    Number number{};
    const char* end = std::to_address(text.end());
    const auto [stop, failure] = std::from_chars(std::to_address(text.begin()), end, number, format...);
    return stop == end && failure == std::errc() ? std::optional(number) : std::nullopt;
}

/// The digits of a significand from the first to the last that is not 0, and its point if that lies between.
std::size_t significantLength(std::string_view significand)
{
    const std::size_t first = significand.find_first_not_of("-0.");
    return first == std::string_view::npos ? 0 : significand.find_last_not_of("0.") + 1 - first;
}

/// A value that rounds to a half as the decimal does: its double, unless that has landed on a tie between halves.
std::optional<Wide> standInForHalf(std::string_view decimal)
{
    const std::optional<double> number = fromChars<double>(decimal);
    constexpr int bitsBelowATie = formatOf(ScalarType::Double).precision - formatOf(ScalarType::Half).precision - 1;
    if (!number || (std::countr_zero(std::bit_cast<std::uint64_t>(*number)) >= bitsBelowATie &&
                    Scalar::rounded(ScalarType::Half, *number).value() != *number)) {
        return std::nullopt;
    }
    return *number;
}

std::optional<Wide> standInForInteger(std::string_view decimal)
{
    if (const auto whole = fromChars<std::int64_t>(decimal)) {
        return static_cast<Wide>(*whole);
    }
    if (const auto whole = fromChars<std::uint64_t>(decimal)) {
        return static_cast<Wide>(*whole);
    }
    // Decimals of up to 15 digits have distinct doubles, so such a double is whole only if the decimal is.
    const std::optional<double> number = fromChars<double>(decimal);
    const bool isShort = significantLength(decimal.substr(0, decimal.find('e'))) <= 15;
    return number && isShort && std::fabs(*number) < 1e15 ? std::optional<Wide>(*number) : std::nullopt;
}

/// Exact, or nothing if a Wide may lack room for the digits.
std::optional<Wide> shortHexNumber(std::string_view digits, bool negative)
{
    const std::size_t powerAt = std::min(digits.find('p'), digits.size());
    const std::string_view significand = digits.substr(0, powerAt);
    std::string_view powerText = powerAt == digits.size() ? "0" : digits.substr(powerAt + 1);
    powerText.remove_prefix(powerText.starts_with('+') ? 1 : 0);
    const std::optional<int> power = fromChars<int>(powerText);
    constexpr int safePower = 2000;
    if (significand.size() > 16 || !power || *power < -safePower || *power > safePower) {
        return std::nullopt;
    }
    const std::size_t point = std::min(significand.find('.'), significand.size());
    const std::string_view fraction = significand.substr(std::min(point + 1, significand.size()));
    const int fractionBits = 4 * static_cast<int>(fraction.size());
    const std::uint64_t bits = fromChars<std::uint64_t>(significand.substr(0, point), 16).value_or(0) << fractionBits |
                               fromChars<std::uint64_t>(fraction, 16).value_or(0);
    const Wide magnitude = std::ldexp(static_cast<Wide>(bits), *power - fractionBits);
    return negative ? -magnitude : magnitude;
}

} // namespace

Scalar plainNumber(std::string_view spelling, ScalarType type)
{
    const bool negative = spelling.starts_with('-');
    const std::string_view magnitude = spelling.substr(negative ? 1 : 0);
    std::optional<Wide> standIn;
    if (magnitude.starts_with("0x")) {
        const std::string_view digits = magnitude.substr(2);
        const bool isWhole = std::ranges::none_of(digits, [](char letter) { return letter == '.' || letter == 'p'; });
        if (isWhole && !negative && digits.size() == 2 * byteSize(type)) {
            return {type, Bits(*fromChars<std::uint64_t>(digits, 16))};
        }
        if (isWhole && isFloating(type)) {
            throw InputError(fmt::format("{} is ambiguous: the bits of a {} have {} hex digits and no sign, and a hex "
                                         "float has an exponent, as in 0x1.8p0.",
                                         inQuotes(spelling), nameOf(type), 2 * byteSize(type)));
        }
        standIn = shortHexNumber(digits, negative);
    } else if (type == ScalarType::Float) {
        if (const auto number = fromChars<float>(spelling)) {
            return {type, Bits(std::bit_cast<std::uint32_t>(*number))};
        }
    } else if (type == ScalarType::Double) {
        if (const auto number = fromChars<double>(spelling)) {
            return {type, Bits(std::bit_cast<std::uint64_t>(*number))};
        }
    } else {
        standIn = type == ScalarType::Half ? standInForHalf(spelling) : standInForInteger(spelling);
    }
    if (!standIn) {
        standIn = parseReal(spelling);
    }
    const std::optional<Scalar> value = standIn ? fitted(*standIn, type) : std::nullopt;
    if (!value) {
        throw InputError(misfitText(spelling, type));
    }
    return *value;
}

std::optional<Scalar> fitted(Wide number, ScalarType type)
{
    const Scalar value = Scalar::rounded(type, number);
    const bool fits = isFloating(type) ? value.isFinite() || !std::isfinite(number) : value.value() == number;
    return fits ? std::optional(value) : std::nullopt;
}

} // namespace ulpscope
