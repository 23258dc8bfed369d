#include "core/basics/number/print_precision.h"

#include "core/basics/number/ulp.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <memory>

namespace ulpscope {

void PrintPrecision::add(std::string_view spelling)
{
    if (spelling.find_first_of("xn") != std::string_view::npos) {
        return;
    }
    const std::string_view mantissa = spelling.substr(0, spelling.find('e'));
    std::string_view power = spelling.substr(mantissa.size());
    power.remove_prefix(std::min(power.find_first_not_of("e+"), power.size()));
    std::int16_t exponent = 0;
    std::from_chars(std::to_address(power.begin()), std::to_address(power.end()), exponent);

    const std::string_view significant =
        mantissa.substr(std::min(mantissa.find_first_of("123456789"), mantissa.size()));
    const std::string_view fraction = mantissa.substr(std::min(mantissa.find('.'), mantissa.size() - 1) + 1);
    digits = std::max(digits, static_cast<int>(std::ssize(significant) - std::ranges::count(significant, '.')));
    decimals = std::max(decimals, static_cast<int>(fraction.size()) - exponent);
}

Wide PrintPrecision::marginAt(Wide value) const
{
    const bool isRound = (digits < 3 && decimals < 3) || (digits < 6 && decimals == 0);
    if (isRound || !std::isfinite(value)) {
        return 0;
    }
    // In its type, a printed power of ten can lie just below that power.
    const Wide leadingPlace = std::floor(std::log10(std::fabs(value)) + 1e-7L);
    return std::pow(10.0L, std::max<Wide>(leadingPlace - digits + 1, -decimals)) / 2;
}

bool PrintPrecision::admits(Scalar printed, Scalar actual) const
{
    if (sameResult(printed, actual) || !printed.isFinite()) {
        return sameResult(printed, actual);
    }
    // Reading the decimal rounded it once more.
    const Wide reach = marginAt(printed.value()) + ulpSize(printed.type(), printed.value()) / 2;
    return std::fabs(actual.value() - printed.value()) <= reach;
}

} // namespace ulpscope
