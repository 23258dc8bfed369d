#include "core/math/formula/conversion.h"

#include "core/basics/base/text.h"

namespace ulpscope {

std::optional<Conversion> Conversion::named(std::string_view name)
{
    const std::vector<std::string> parts = split(name, '_');
    const auto type = parts.size() < 2 ? std::nullopt : laneTypeNamed(parts[1]);
    if (!type) {
        return std::nullopt;
    }
    Conversion conversion{.to = *type};
    if (parts[0] == "vload" && type == ScalarType::Half && parts.size() == 2) {
        return Conversion{Spelling::LoadHalf, ScalarType::Half, ScalarType::Float};
    }
    if (parts[0] == "vstore" && type == ScalarType::Half) {
        conversion.spelling = Spelling::StoreHalf;
    } else if (parts[0] != "convert") {
        return std::nullopt;
    }
    std::size_t next = 2;
    conversion.saturates = next < parts.size() && parts[next] == "sat" && !isFloating(*type);
    next += conversion.saturates ? 1 : 0;
    conversion.mode = next < parts.size() ? fromName<Rounding>(parts[next]) : std::nullopt;
    next += conversion.mode ? 1 : 0;
    return next == parts.size() ? std::optional(conversion) : std::nullopt;
}

std::string Conversion::name(unsigned lanes) const
{
    const std::string width = lanes > 1 ? std::to_string(lanes) : "";
    const std::string suffix = (saturates ? "_sat" : "") + (mode ? "_" + std::string(nameOf(*mode)) : "");
    switch (spelling) {
    case Spelling::Cast: return "(" + std::string(nameOf(to)) + ")";
    case Spelling::LoadHalf: return "vload_half" + width;
    case Spelling::StoreHalf: return "vstore_half" + width + suffix;
    case Spelling::Convert: break;
    }
    return "convert_" + std::string(nameOf(to)) + width + suffix;
}

std::optional<Conversion> Conversion::portable() const
{
    const bool holdsAll = lowestOf(to) <= lowestOf(from) && highestOf(to) >= highestOf(from);
    if (saturates || isFloating(to) || (!isFloating(from) && (holdsAll || isUnsigned(to)))) {
        return std::nullopt;
    }
    return Conversion{Spelling::Convert, from, to, true, mode};
}

Rounding Conversion::rounding(Rounding usual) const
{
    return mode.value_or(!isFloating(to)                   ? Rounding::TowardZero
                         : spelling == Spelling::StoreHalf ? Rounding::NearestEven
                                                           : usual);
}

Wide Conversion::whole(Wide value) const
{
    if (!isFloating(from)) {
        return value;
    }
    // Every floating type fits a double, whose rounding functions are several times as quick.
    const auto narrow = static_cast<double>(value);
    switch (rounding()) {
    case Rounding::NearestEven: return std::rint(narrow);
    case Rounding::Up: return std::ceil(narrow);
    case Rounding::Down: return std::floor(narrow);
    case Rounding::TowardZero: break;
    }
    return std::trunc(narrow);
}

std::optional<Scalar> Conversion::resultFor(Scalar input, Rounding usual) const
{
    if (isFloating(to)) {
        return Scalar::rounded(to, input.value(), rounding(usual));
    }
    const Wide value = whole(input.value());
    if (saturates || (value >= lowestOf(to) && value <= highestOf(to))) {
        return Scalar::rounded(to, value);
    }
    return !isFloating(from) && isUnsigned(to) ? std::optional(wrapped(to, value)) : std::nullopt;
}

Scalar wrapped(ScalarType type, Wide whole)
{
    const Wide size = std::fabs(whole);
    const auto low = static_cast<std::uint64_t>(size < 0x1p64L ? size : size < 0x1p128L ? std::fmod(size, 0x1p64L) : 0);
    return {type, Bits(whole < 0 ? 0 - low : low)};
}

} // namespace ulpscope
