#include "core/measuring/rewrite/series.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>

namespace ulpscope {
namespace {

constexpr std::size_t seriesLength = 48;

/// The sum of coefficients[i] * t^(order + i), as far as it is known. One without coefficients is unusable.
struct Series {
    int order = 0;
    std::vector<Wide> coefficients;

    static Series of(Wide value, int order = 0)
    {
        Series series{order, std::vector<Wide>(seriesLength)};
        series.coefficients[0] = value;
        return series;
    }

    int end() const { return order + static_cast<int>(coefficients.size()); }
    Wide at(int power) const { return power < order ? 0 : coefficients[power - order]; }

    Series withoutLeadingZeros() &&
    {
        const auto first = std::ranges::find_if(coefficients, [](Wide each) { return each != 0; });
        order += static_cast<int>(first - coefficients.begin());
        coefficients.erase(coefficients.begin(), first);
        return std::move(*this);
    }
};

/// A sum that is only what rounding left of its terms is 0.
Wide unlessNoise(Wide sum, Wide sizes)
{
    return std::fabs(sum) < 0x1p-58L * sizes ? 0 : sum;
}

Series operator+(const Series& a, const Series& b)
{
    Series sum{std::min(a.order, b.order), {}};
    for (int power = sum.order;
         !a.coefficients.empty() && !b.coefficients.empty() && power < std::min(a.end(), b.end()); ++power) {
        sum.coefficients.push_back(unlessNoise(a.at(power) + b.at(power), std::fabs(a.at(power))));
    }
    return std::move(sum).withoutLeadingZeros();
}

Series operator*(const Series& a, const Series& b)
{
    Series product{a.order + b.order, std::vector<Wide>(std::min(a.coefficients.size(), b.coefficients.size()))};
    for (std::size_t n = 0; n < product.coefficients.size(); ++n) {
        Wide sum = 0;
        Wide sizes = 0;
        for (std::size_t k = 0; k <= n; ++k) {
            sum += a.coefficients[k] * b.coefficients[n - k];
            sizes += std::fabs(a.coefficients[k] * b.coefficients[n - k]);
        }
        product.coefficients[n] = unlessNoise(sum, sizes);
    }
    return product;
}

Series operator*(Wide factor, const Series& a)
{
    return Series::of(factor) * a;
}
Series operator-(const Series& a, const Series& b)
{
    return a + -1 * b;
}

/// From y' a = p a' y. The variable has the sign `side`.
Series raised(const Series& a, Wide exponent, Wide side)
{
    const Wide order = a.order * exponent;
    if (a.coefficients.empty() || std::fabs(order - std::rint(order)) > 1e-15L || std::fabs(order) > seriesLength) {
        return {};
    }
    Series power{static_cast<int>(std::rint(order)), a.coefficients};
    power.coefficients[0] =
        std::pow(a.coefficients[0] * std::pow(side, a.order), exponent) * std::pow(side, power.order);
    for (std::size_t n = 1; n < a.coefficients.size(); ++n) {
        Wide sum = 0;
        for (std::size_t k = 1; k <= n; ++k) {
            sum += (exponent * k - (n - k)) * a.coefficients[k] * power.coefficients[n - k];
        }
        power.coefficients[n] = sum / (n * a.coefficients[0]);
    }
    return power;
}

Series operator/(const Series& a, const Series& b)
{
    return a * raised(b, -1, 1);
}

/// The function of `a` that starts at `start` and whose derivative is `slope`.
Series integrated(const Series& a, Wide start, const Series& slope)
{
    if (a.coefficients.empty() || a.order < 0 || slope.coefficients.empty() || slope.order < 0) {
        return {};
    }
    Series result{0, {start}};
    for (int n = 1; n < std::min(a.end(), slope.end()); ++n) {
        Wide sum = 0;
        for (int k = 1; k <= n; ++k) {
            sum += k * a.at(k) * slope.at(n - k);
        }
        result.coefficients.push_back(sum / n);
    }
    return std::move(result).withoutLeadingZeros();
}

/// The f of f' = g a' and g' = sign f a', which the exponential and the circular and hyperbolic functions obey.
Series oscillating(const Series& a, Wide f0, Wide g0, Wide sign)
{
    Series f{0, {f0}};
    std::vector<Wide> g{g0};
    for (int n = 1; n < a.end(); ++n) {
        Wide nextF = 0;
        Wide nextG = 0;
        for (int k = 1; k <= n; ++k) {
            nextF += k * a.at(k) * g[n - k];
            nextG += k * a.at(k) * f.coefficients[n - k];
        }
        f.coefficients.push_back(nextF / n);
        g.push_back(sign * nextG / n);
    }
    return std::move(f).withoutLeadingZeros();
}

Series seriesOfFunction(TermOp op, const Series& a, Wide side)
{
    const Series one = Series::of(1);
    const Wide sign = std::copysign(1.0L, a.coefficients[0] * std::pow(side, a.order));
    if (op == TermOp::Fabs || op == TermOp::Negate) {
        return (op == TermOp::Fabs ? sign : -1) * a;
    }
    if (op == TermOp::Sqrt || op == TermOp::Cbrt) {
        return op == TermOp::Sqrt ? raised(a, 0.5L, side) : sign * raised(sign * a, 1.0L / 3, side);
    }
    if (a.order < 0) {
        return op == TermOp::Atan
                   ? Series::of(sign * std::numbers::pi_v<Wide> / 2) - seriesOfFunction(op, one / a, side)
                   : Series();
    }
    const Wide x = a.at(0);
    const Wide start = valueOf(op, std::array{x});
    const auto of = [&](TermOp other) { return seriesOfFunction(other, a, side); };
    switch (op) {
    case TermOp::Exp: return oscillating(a, start, start, 1);
    case TermOp::Exp2: return seriesOfFunction(TermOp::Exp, std::numbers::ln2_v<Wide> * a, side);
    case TermOp::Expm1: return integrated(a, start, of(TermOp::Exp));
    case TermOp::Sin: return oscillating(a, start, std::cos(x), -1);
    case TermOp::Cos: return oscillating(a, start, -std::sin(x), -1);
    case TermOp::Sinh: return oscillating(a, start, std::cosh(x), 1);
    case TermOp::Cosh: return oscillating(a, start, std::sinh(x), 1);
    case TermOp::Tan: return of(TermOp::Sin) / of(TermOp::Cos);
    case TermOp::Tanh: return of(TermOp::Sinh) / of(TermOp::Cosh);
    case TermOp::Log: return integrated(a, start, one / a);
    case TermOp::Log2: return std::numbers::log2e_v<Wide> * of(TermOp::Log);
    case TermOp::Log10: return std::numbers::log10e_v<Wide> * of(TermOp::Log);
    case TermOp::Log1p: return integrated(a, start, one / (one + a));
    case TermOp::Atan: return integrated(a, start, one / (one + a * a));
    case TermOp::Atanh: return integrated(a, start, one / (one - a * a));
    case TermOp::Asin:
    case TermOp::Acos: return integrated(a, start, (op == TermOp::Asin ? 1 : -1) * raised(one - a * a, -0.5L, side));
    case TermOp::Asinh: return integrated(a, start, raised(one + a * a, -0.5L, side));
    case TermOp::Erf:
    case TermOp::Erfc:
        return integrated(a, start,
                          (op == TermOp::Erf ? 2 : -2) * std::numbers::inv_sqrtpi_v<Wide> *
                              seriesOfFunction(TermOp::Exp, -1 * (a * a), side));
    default: return {};
    }
}

Series seriesOfTerm(const Terms& terms, TermId id, Wide side, std::map<TermId, Series>& known)
{
    if (const auto found = known.find(id); found != known.end()) {
        return found->second;
    }
    const TermNode term = terms[id];
    if (arityOf(term.op) == 0) {
        return term.op == TermOp::Constant && term.value != 0 ? Series::of(term.value) : Series();
    }
    std::array<Series, 3> arguments;
    for (std::size_t i = 0; i < arityOf(term.op); ++i) {
        arguments[i] = seriesOfTerm(terms, term.operands[i], side, known);
        if (arguments[i].coefficients.empty()) {
            return known[id] = {};
        }
    }
    const auto& [a, b, c] = arguments;
    switch (term.op) {
    case TermOp::Add: return known[id] = a + b;
    case TermOp::Subtract: return known[id] = a - b;
    case TermOp::Multiply: return known[id] = a * b;
    case TermOp::Divide: return known[id] = a / b;
    case TermOp::Fma: return known[id] = a * b + c;
    case TermOp::Hypot: return known[id] = raised(a * a + b * b, 0.5L, side);
    case TermOp::Pow: {
        if (terms[term.operands[1]].op == TermOp::Constant) {
            return known[id] = raised(a, terms[term.operands[1]].value, side);
        }
        const Series exponent = b * seriesOfFunction(TermOp::Log, a, side);
        return known[id] = exponent.coefficients.empty() ? exponent : seriesOfFunction(TermOp::Exp, exponent, side);
    }
    default: return known[id] = arityOf(term.op) == 1 ? seriesOfFunction(term.op, a, side) : Series();
    }
}

/// The first `count` coefficients in Horner's scheme, in steps of `stride` powers.
TermId hornerForm(Terms& terms, const Series& series, std::size_t count, std::size_t stride, TermId variable,
                  bool isReciprocal)
{
    const TermOp raise = isReciprocal ? TermOp::Divide : TermOp::Multiply;
    TermId step = variable;
    for (std::size_t i = 1; i < stride; ++i) {
        step = terms.make(TermOp::Multiply, {step, variable});
    }
    TermId sum = terms.constant(series.coefficients[count - 1]);
    for (std::size_t i = count - 1; i >= stride; i -= stride) {
        sum = terms.make(raise, {sum, step});
        const Wide coefficient = series.coefficients[i - stride];
        sum = coefficient == 0 ? sum : terms.make(TermOp::Add, {terms.constant(coefficient), sum});
    }
    // One power at a time, so that nothing underflows before the result does.
    for (int i = 0; i < std::abs(series.order); ++i) {
        const TermOp op = (series.order < 0) == isReciprocal ? TermOp::Multiply : TermOp::Divide;
        sum = op == TermOp::Multiply && sum == terms.constant(1) ? variable : terms.make(op, {sum, variable});
    }
    return sum;
}

/// About `centre`, which may be infinite.
std::optional<Truncation> truncatedAbout(Terms& terms, TermId id, TermId variable, Wide value, TermId argument,
                                         Wide centre)
{
    constexpr std::size_t mostTerms = 20;
    const bool isReciprocal = std::isinf(centre);
    const Wide t = isReciprocal ? 1 / value : value - centre;
    std::map<TermId, Series> known{{variable, isReciprocal  ? Series::of(1, -1)
                                              : centre == 0 ? Series::of(1, 1)
                                                            : Series::of(centre) + Series::of(1, 1)}};
    const Series series = seriesOfTerm(terms, id, t < 0 ? -1 : 1, known);
    if (!std::ranges::all_of(series.coefficients, [](Wide each) { return std::isfinite(each); })) {
        return std::nullopt;
    }

    // Two terms are kept where one would do, since that serves a much wider range.
    constexpr std::size_t lookAhead = 4;
    std::size_t stride = 0;
    std::size_t kept = 0;
    Wide sum = 0;
    for (std::size_t last = 0; last + lookAhead < series.coefficients.size() && kept < mostTerms; ++last) {
        if (series.coefficients[last] == 0) {
            continue;
        }
        ++kept;
        stride = std::gcd(stride, last);
        sum += series.coefficients[last] * std::pow(t, static_cast<int>(last));
        Wide rest = 0;
        for (std::size_t i = last + 1; i <= last + lookAhead; ++i) {
            rest += std::fabs(series.coefficients[i] * std::pow(t, static_cast<int>(i)));
        }
        if (kept > 1 && rest <= std::ldexp(std::fabs(sum), -formatOf(terms.type()).precision - 1)) {
            const TermId offset = centre == 0 || isReciprocal ? argument
                                                              : terms.make(centre > 0 ? TermOp::Subtract : TermOp::Add,
                                                                           {argument, terms.constant(1)});
            return Truncation{hornerForm(terms, series, last + 1, stride, offset, isReciprocal),
                              rest * std::fabs(std::pow(t, series.order))};
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<Truncation> truncatedSeries(Terms& terms, TermId id, TermId variable, Wide value, TermId argument)
{
    const Wide size = std::fabs(value);
    std::optional<Truncation> shortest;
    for (const auto& [centre, isNear] : {std::pair<Wide, bool>{0, size < 3},
                                         {std::copysign(1.0L, value), size > 0.5L && size < 1.6L},
                                         {INFINITY, size > 1.5L}}) {
        const auto found =
            isNear && std::isfinite(size) ? truncatedAbout(terms, id, variable, value, argument, centre) : std::nullopt;
        if (found && (!shortest || terms[found->polynomial].size < terms[shortest->polynomial].size)) {
            shortest = found;
        }
    }
    return shortest;
}

} // namespace ulpscope
