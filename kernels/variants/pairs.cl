// Division and the common functions in a type that the device has nothing wider than, for OpenCL C and CUDA alike. Each
// is computed in a pair of numbers, with nearly twice the digits, and then rounded. Where a pair cannot serve, as near
// underflow, the device's own function gives the result. See helpers.cl for the fields, and for `zero`.
typedef struct { @T@ high, low; } ulp_pair_@T@;
#define REAL @T@
#define PAIR ulp_pair_@T@
#define F(name) ulp_##name##_pair_@T@
#define K(x) ulp_keep_@T@(x, zero)
#define P(high, low) F(make)(high, low)
#define ONE(x) P((REAL)(x), 0)
#define SUM(a, b) F(sum)(a, b, zero)
#define PLUS(a, b) F(plus)(a, b, zero)
#define MINUS(a, b) PLUS(a, SCALED(b, -1))
#define TIMES(a, b) F(times)(a, b, zero)
#define OVER(a, b) F(over)(a, b, zero)
#define SCALED(a, factor) F(scaled)(a, (REAL)(factor))
#define SHIFTED(a, k) F(shifted)(a, k)
#define ROOT(a) F(root)(a, zero)
#define EXP(x) F(exponential)(x, 0, zero)
#define EXPM1(x) F(exponential)(x, 1, zero)
#define LOG(x) F(logarithm)(x, zero)
#define WAVE(x, quarter) F(wave)(x, quarter, zero)
#define ANGLE(y, x) F(angle)(y, x, zero)
#define CIRCLE(x) ROOT(TIMES(SUM(1, -x), SUM(1, x)))
#define POWER(x, y) SCALED(EXP(TIMES(y, LOG(ONE(fabs(x))))), own < 0 ? -1 : 1)
#define EXPONENT(x) ((int)((@U@)((@U@)@AS_U@(x) << 1) >> DIGITS) - BIAS)
// The low part of a pair, and the error of a product, must be normal numbers.
#define USUAL(x) (EXPONENT(x) > 2 * DIGITS - BIAS && EXPONENT(x) < BIAS - DIGITS)
#define CHOOSE(serves, plain, pair) const REAL own = K(plain); return (serves) && USUAL(own) ? (pair).high : own;
#if @BITS@ == 32
#define DIGITS 24
#define BIAS 127
#define TERMS 12
#define LN2 P(0x1.62e43p-1f, -0x1.05c61p-29f)
#define LN2_REST -0x1.950d88p-54f
#define LN10 P(0x1.26bb1cp+1f, -0x1.12aabap-25f)
#define QUARTER_TURN P(0x1.921fb6p+0f, -0x1.777a5cp-25f)
#define QUARTER_TURN_REST P(-0x1.ee59dap-50f, 0x1.98a2ep-77f)
#else
#define DIGITS 53
#define BIAS 1023
#define TERMS 22
#define LN2 P(0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56)
#define LN2_REST 0x1.7b57a079a1934p-111
#define LN10 P(0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53)
#define QUARTER_TURN P(0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54)
#define QUARTER_TURN_REST P(-0x1.f1976b7ed8fbcp-110, 0x1.4cf98e804177dp-164)
#endif

static PAIR F(make)(REAL high, REAL low) { const PAIR pair = {high, low}; return pair; }
static PAIR F(scaled)(PAIR a, REAL factor) { return P(a.high * factor, a.low * factor); }
static PAIR F(shifted)(PAIR a, int k) { return P(ldexp(a.high, k), ldexp(a.low, k)); }
static PAIR F(sum)(REAL a, REAL b, unsigned zero)
{
    const REAL s = K(K(a) + K(b)), t = K(s - K(a));
    return P(s, K(K(K(a) - K(s - t)) + K(K(b) - t)));
}
static PAIR F(plus)(PAIR a, PAIR b, unsigned zero)
{
    const PAIR high = SUM(a.high, b.high), low = SUM(a.low, b.low), s = SUM(high.high, high.low + low.high);
    return SUM(s.high, s.low + low.low);
}
// Halves of the digits multiply exactly, so this needs no fused multiply-add.
static REAL F(upper_half)(REAL x) { return @AS_T@((@U@)@AS_U@(x) >> (DIGITS + 1) / 2 << (DIGITS + 1) / 2); }
static PAIR F(times)(PAIR a, PAIR b, unsigned zero)
{
    const REAL ah = F(upper_half)(a.high), al = K(a.high - ah), bh = F(upper_half)(b.high), bl = K(b.high - bh);
    const REAL p = K(K(a.high) * K(b.high));
    const REAL error = K(K(K(K(K(ah * bh) - p) + K(ah * bl)) + K(al * bh)) + K(al * bl));
    return SUM(p, error + K(a.high * b.low + a.low * b.high));
}
static PAIR F(over)(PAIR a, PAIR b, unsigned zero)
{
    const REAL first = K(a.high / b.high);
        const PAIR product = TIMES(ONE(first), b);
    return SUM(first, K(K(K(a.high - product.high) - product.low) + a.low) / b.high);
}
static PAIR F(root)(PAIR a, unsigned zero)
{
    PAIR guess = ONE(K(sqrt(a.high)));
    for (unsigned step = zero; step < 2; ++step) {
        guess = PLUS(guess, OVER(MINUS(a, TIMES(guess, guess)), SCALED(guess, 2)));
    }
    return guess;
}

// exp(x) - less, from the series of exp(rest) - 1. Adding `zero` keeps the loops here from being unrolled.
static PAIR F(exponential)(PAIR x, REAL less, unsigned zero)
{
    const REAL k = rint(x.high * 1.442695f);
    const PAIR rest = MINUS(MINUS(x, TIMES(ONE(k), ONE(LN2.high))), TIMES(ONE(k), P(LN2.low, LN2_REST)));
    PAIR sum = ONE(0);
    for (int n = TERMS + zero; n > 0; --n) {
        sum = OVER(TIMES(PLUS(ONE(1), sum), rest), ONE(n));
    }
    return PLUS(SHIFTED(sum, (int)k), SUM(ldexp((REAL)1, (int)k), -less));
}
// The series of 2 atanh(t), where the significand is (1 + t) / (1 - t).
static PAIR F(logarithm)(PAIR x, unsigned zero)
{
    const int k = EXPONENT(x.high * 1.414214f);
    const PAIR m = SHIFTED(x, -k), t = OVER(MINUS(m, ONE(1)), PLUS(m, ONE(1))), square = TIMES(t, t);
    PAIR sum = ONE(0);
    for (int n = 2 * TERMS - 3 + zero; n > 0; n -= 2) {
        sum = PLUS(TIMES(sum, square), OVER(ONE(2), ONE(n)));
    }
    return PLUS(TIMES(sum, t), TIMES(ONE(k), LN2));
}
// sin(x + quarter * pi / 2), for |x| up to a million.
static PAIR F(wave)(REAL x, int quarter, unsigned zero)
{
    const REAL k = rint(x / QUARTER_TURN.high);
    PAIR rest = MINUS(ONE(x), TIMES(ONE(k), ONE(QUARTER_TURN.high)));
    rest = MINUS(MINUS(rest, TIMES(ONE(k), ONE(QUARTER_TURN.low))), TIMES(ONE(k), QUARTER_TURN_REST));
    quarter += (int)k;
    const PAIR square = TIMES(rest, rest);
    PAIR sum = ONE(1);
    for (int n = TERMS + 7 - (quarter & 1) + zero; n > 1; n -= 2) {
        sum = MINUS(ONE(1), OVER(TIMES(sum, square), ONE(n * (n - 1))));
    }
    return SCALED(quarter & 1 ? sum : TIMES(sum, rest), quarter & 2 ? -1 : 1);
}
// One step of Newton's method from the device's own angle.
static PAIR F(angle)(PAIR y, PAIR x, unsigned zero)
{
    const REAL guess = K(atan2(y.high, x.high));
    const PAIR sine = WAVE(guess, 0), cosine = WAVE(guess, 1);
    return PLUS(ONE(guess), OVER(MINUS(TIMES(y, cosine), TIMES(x, sine)), PLUS(TIMES(x, cosine), TIMES(y, sine))));
}

static REAL F(divide)(REAL x, REAL y, unsigned zero) { CHOOSE(USUAL(x) && USUAL(y), K(x) / K(y), OVER(ONE(x), ONE(y))) }
static REAL F(sqrt)(REAL x, unsigned zero) { CHOOSE(USUAL(x), sqrt(K(x)), ROOT(ONE(x))) }
static REAL F(rsqrt)(REAL x, unsigned zero) { CHOOSE(USUAL(x), rsqrt(K(x)), OVER(ONE(1), ROOT(ONE(x)))) }
static REAL F(cbrt)(REAL x, unsigned zero) { CHOOSE(USUAL(x), cbrt(K(x)), POWER(x, OVER(ONE(1), ONE(3)))) }
static REAL F(hypot)(REAL x, REAL y, unsigned zero)
{
    CHOOSE(USUAL(x * x + y * y), hypot(K(x), K(y)), ROOT(PLUS(TIMES(ONE(x), ONE(x)), TIMES(ONE(y), ONE(y)))))
}
static REAL F(exp)(REAL x, unsigned zero) { CHOOSE(1, exp(K(x)), EXP(ONE(x))) }
static REAL F(exp2)(REAL x, unsigned zero) { CHOOSE(1, exp2(K(x)), SHIFTED(EXP(TIMES(ONE(K(x - rint(x))), LN2)), (int)rint(x))) }
static REAL F(exp10)(REAL x, unsigned zero) { CHOOSE(1, exp10(K(x)), EXP(TIMES(ONE(x), LN10))) }
static REAL F(expm1)(REAL x, unsigned zero) { CHOOSE(x > -50, expm1(K(x)), EXPM1(ONE(x))) }
static REAL F(log)(REAL x, unsigned zero) { CHOOSE(USUAL(x), log(K(x)), LOG(ONE(x))) }
static REAL F(log2)(REAL x, unsigned zero) { CHOOSE(USUAL(x), log2(K(x)), OVER(LOG(ONE(x)), LN2)) }
static REAL F(log10)(REAL x, unsigned zero) { CHOOSE(USUAL(x), log10(K(x)), OVER(LOG(ONE(x)), LN10)) }
static REAL F(log1p)(REAL x, unsigned zero) { CHOOSE(USUAL(x), log1p(K(x)), LOG(SUM(1, x))) }
static REAL F(pow)(REAL x, REAL y, unsigned zero) { CHOOSE(USUAL(x) && USUAL(y), pow(K(x), K(y)), POWER(x, ONE(y))) }
#ifndef __CUDACC__
static REAL F(powr)(REAL x, REAL y, unsigned zero) { CHOOSE(USUAL(x) && USUAL(y), powr(K(x), K(y)), POWER(x, ONE(y))) }
static REAL F(pown)(REAL x, int n, unsigned zero) { CHOOSE(USUAL(x), pown(K(x), n), POWER(x, ONE(n))) }
static REAL F(rootn)(REAL x, int n, unsigned zero) { CHOOSE(USUAL(x), rootn(K(x), n), POWER(x, OVER(ONE(1), ONE(n)))) }
#endif
static REAL F(sin)(REAL x, unsigned zero) { CHOOSE(fabs(x) < 1e6f, sin(K(x)), WAVE(x, 0)) }
static REAL F(cos)(REAL x, unsigned zero) { CHOOSE(fabs(x) < 1e6f, cos(K(x)), WAVE(x, 1)) }
static REAL F(tan)(REAL x, unsigned zero) { CHOOSE(fabs(x) < 1e6f, tan(K(x)), OVER(WAVE(x, 0), WAVE(x, 1))) }
static REAL F(atan)(REAL x, unsigned zero) { CHOOSE(USUAL(x), atan(K(x)), ANGLE(ONE(x), ONE(1))) }
static REAL F(atan2)(REAL y, REAL x, unsigned zero) { CHOOSE(USUAL(x) && USUAL(y), atan2(K(y), K(x)), ANGLE(ONE(y), ONE(x))) }
static REAL F(asin)(REAL x, unsigned zero) { CHOOSE(fabs(x) < 1, asin(K(x)), ANGLE(ONE(x), CIRCLE(x))) }
static REAL F(acos)(REAL x, unsigned zero) { CHOOSE(fabs(x) < 1, acos(K(x)), ANGLE(CIRCLE(x), ONE(x))) }
static REAL F(sinh)(REAL x, unsigned zero) { CHOOSE(1, sinh(K(x)), SCALED(MINUS(EXPM1(ONE(x)), EXPM1(ONE(-x))), 0.5f)) }
static REAL F(cosh)(REAL x, unsigned zero) { CHOOSE(1, cosh(K(x)), SCALED(PLUS(EXP(ONE(x)), EXP(ONE(-x))), 0.5f)) }
static REAL F(tanh)(REAL x, unsigned zero)
{
    const PAIR rise = EXPM1(ONE(2 * fmin(fmax(x, (REAL)-20), (REAL)20)));
    CHOOSE(1, tanh(K(x)), OVER(rise, PLUS(rise, ONE(2))))
}
