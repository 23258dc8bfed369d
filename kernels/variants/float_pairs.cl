// Division and the common functions for devices without double, each computed with about 44 bits in a pair of floats and
// then rounded. Where that cannot serve, as near overflow, the device's own function gives the result.
// K hides a value from the compiler, and every function needs `zero` for it.
#define K(x) as_float(as_uint(x) | zero)
#define P(high, low) ((float2)(high, low))
#define ONE(x) P(x, 0.0f)

static float2 ulp_sum(float a, float b, uint zero)
{
    const float s = K(K(a) + K(b)), t = K(s - K(a));
    return P(s, K(K(K(a) - K(s - t)) + K(K(b) - t)));
}
static float2 ulp_plus(float2 a, float2 b, uint zero)
{
    const float2 high = ulp_sum(a.x, b.x, zero), low = ulp_sum(a.y, b.y, zero), s = ulp_sum(high.x, high.y + low.x, zero);
    return ulp_sum(s.x, s.y + low.y, zero);
}
// Halves of 12 bits multiply exactly, so this needs no fused multiply-add.
static float2 ulp_times(float2 a, float2 b, uint zero)
{
    const float ah = as_float(as_uint(a.x) & 0xfffff000), al = K(a.x - ah), bh = as_float(as_uint(b.x) & 0xfffff000), bl = K(b.x - bh);
    const float p = K(K(a.x) * K(b.x));
    const float error = K(K(K(K(K(ah * bh) - p) + K(ah * bl)) + K(al * bh)) + K(al * bl));
    return ulp_sum(p, error + K(a.x * b.y + a.y * b.x), zero);
}
#define PLUS(a, b) ulp_plus(a, b, zero)
#define TIMES(a, b) ulp_times(a, b, zero)
static float2 ulp_over(float2 a, float2 b, uint zero)
{
    const float first = K(a.x / b.x);
    const float2 rest = PLUS(a, -TIMES(ONE(first), b));
    const float second = K(rest.x / b.x);
    return PLUS(ulp_sum(first, second, zero), ONE(PLUS(rest, -TIMES(ONE(second), b)).x / b.x));
}
#define OVER(a, b) ulp_over(a, b, zero)
static float2 ulp_root(float2 a, uint zero)
{
    const float2 guess = ONE(K(sqrt(a.x)));
    return PLUS(guess, OVER(PLUS(a, -TIMES(guess, guess)), 2.0f * guess));
}

#define LN2 P(0x1.62e43p-1f, -0x1.05c61p-29f)
#define LN10 P(0x1.26bb1cp+1f, -0x1.12aabap-25f)
// The series of exp(x) - 1, for |x| up to 0.35.
static float2 ulp_small_expm1(float2 x, uint zero)
{
    float2 sum = ONE(1.0f);
    for (int n = 12 + zero; n > 1; --n) {
        sum = PLUS(ONE(1.0f), OVER(TIMES(sum, x), ONE((float)n)));
    }
    return TIMES(sum, x);
}
static float2 ulp_exponential(float2 x, uint zero)
{
    const float k = rint(x.x * M_LOG2E_F);
    const float2 rest = PLUS(PLUS(x, -TIMES(ONE(k), ONE(LN2.x))), -TIMES(ONE(k), P(LN2.y, -0x1.950d88p-54f)));
    return ldexp(PLUS(ONE(1.0f), ulp_small_expm1(rest, zero)), (int)k);
}
static float2 ulp_exponential_less_one(float2 x, uint zero)
{
    return fabs(x.x) < 0.35f ? ulp_small_expm1(x, zero) : PLUS(ulp_exponential(x, zero), ONE(-1.0f));
}
// The series of 2 atanh(t), where the significand is (1 + t) / (1 - t).
static float2 ulp_logarithm(float2 x, uint zero)
{
    const int k = ilogb(x.x * M_SQRT2_F);
    const float2 m = ldexp(x, -k), t = OVER(PLUS(m, ONE(-1.0f)), PLUS(m, ONE(1.0f))), square = TIMES(t, t);
    float2 sum = ONE(0.0f);
    for (int n = 19 + zero; n > 0; n -= 2) {
        sum = PLUS(TIMES(sum, square), OVER(ONE(2.0f), ONE((float)n)));
    }
    return PLUS(TIMES(sum, t), TIMES(ONE((float)k), LN2));
}
// sin(x + quarter * pi / 2).
static float2 ulp_wave(float x, int quarter, uint zero)
{
    const float k = rint(x * M_2_PI_F);
    float2 rest = PLUS(ONE(x), -TIMES(ONE(k), ONE(0x1.921fb6p+0f)));
    rest = PLUS(PLUS(rest, -TIMES(ONE(k), ONE(-0x1.777a5cp-25f))), -TIMES(ONE(k), P(-0x1.ee59dap-50f, 0x1.98a2ep-77f)));
    quarter += (int)k;
    const float2 square = TIMES(rest, rest);
    float2 sum = ONE(1.0f);
    for (int n = 15 - (quarter & 1) + zero; n > 1; n -= 2) {
        sum = PLUS(ONE(1.0f), -OVER(TIMES(sum, square), ONE((float)(n * (n - 1)))));
    }
    sum = quarter & 1 ? sum : TIMES(sum, rest);
    return quarter & 2 ? -sum : sum;
}
// One step of Newton's method from the device's own angle.
static float2 ulp_angle(float2 y, float2 x, uint zero)
{
    const float guess = K(atan2(y.x, x.x));
    const float2 sine = ulp_wave(guess, 0, zero), cosine = ulp_wave(guess, 1, zero);
    return PLUS(ONE(guess), OVER(PLUS(TIMES(y, cosine), -TIMES(x, sine)), PLUS(TIMES(x, cosine), TIMES(y, sine))));
}

// The low part of a pair must be a normal number.
#define USUAL(x) ((as_uint(x) << 1 >> 24) - 47u < 160u)
#define CHOOSE(is_served, own, pair) const float fallback = K(own); return (is_served) && USUAL(fallback) ? (pair).x : fallback;
#define EXP(x) ulp_exponential(x, zero)
#define LOG(x) ulp_logarithm(x, zero)
#define EXPM1(x) ulp_exponential_less_one(x, zero)
#define CIRCLE(x) ulp_root(TIMES(ulp_sum(1.0f, -x, zero), ulp_sum(1.0f, x, zero)), zero)
#define POWER(x, y) copysign(EXP(TIMES(y, LOG(ONE(fabs(x))))), (float2)(fallback))
static float ulp_divide(float x, float y, uint zero) { CHOOSE(USUAL(x) && USUAL(y), K(x) / K(y), OVER(ONE(x), ONE(y))) }
static float ulp_sqrt(float x, uint zero) { CHOOSE(USUAL(x), sqrt(K(x)), ulp_root(ONE(x), zero)) }
static float ulp_rsqrt(float x, uint zero) { CHOOSE(USUAL(x), rsqrt(K(x)), OVER(ONE(1.0f), ulp_root(ONE(x), zero))) }
static float ulp_cbrt(float x, uint zero) { CHOOSE(USUAL(x), cbrt(K(x)), POWER(x, OVER(ONE(1.0f), ONE(3.0f)))) }
static float ulp_hypot(float x, float y, uint zero)
{
    CHOOSE(USUAL(x * x + y * y), hypot(K(x), K(y)), ulp_root(PLUS(TIMES(ONE(x), ONE(x)), TIMES(ONE(y), ONE(y))), zero))
}
static float ulp_exp(float x, uint zero) { CHOOSE(1, exp(K(x)), EXP(ONE(x))) }
static float ulp_exp2(float x, uint zero) { CHOOSE(1, exp2(K(x)), ldexp(EXP(TIMES(ONE(K(x - rint(x))), LN2)), (int)rint(x))) }
static float ulp_exp10(float x, uint zero) { CHOOSE(1, exp10(K(x)), EXP(TIMES(ONE(x), LN10))) }
static float ulp_expm1(float x, uint zero) { CHOOSE(x > -50.0f, expm1(K(x)), EXPM1(ONE(x))) }
static float ulp_log(float x, uint zero) { CHOOSE(USUAL(x), log(K(x)), LOG(ONE(x))) }
static float ulp_log2(float x, uint zero) { CHOOSE(USUAL(x), log2(K(x)), OVER(LOG(ONE(x)), LN2)) }
static float ulp_log10(float x, uint zero) { CHOOSE(USUAL(x), log10(K(x)), OVER(LOG(ONE(x)), LN10)) }
static float ulp_log1p(float x, uint zero) { CHOOSE(USUAL(x), log1p(K(x)), LOG(ulp_sum(1.0f, x, zero))) }
static float ulp_pow(float x, float y, uint zero) { CHOOSE(USUAL(x) && USUAL(y), pow(K(x), K(y)), POWER(x, ONE(y))) }
static float ulp_powr(float x, float y, uint zero) { CHOOSE(USUAL(x) && USUAL(y), powr(K(x), K(y)), POWER(x, ONE(y))) }
static float ulp_pown(float x, int n, uint zero) { CHOOSE(USUAL(x), pown(K(x), n), POWER(x, ONE((float)n))) }
static float ulp_rootn(float x, int n, uint zero) { CHOOSE(USUAL(x), rootn(K(x), n), POWER(x, OVER(ONE(1.0f), ONE((float)n)))) }
static float ulp_sin(float x, uint zero) { CHOOSE(fabs(x) < 1e6f, sin(K(x)), ulp_wave(x, 0, zero)) }
static float ulp_cos(float x, uint zero) { CHOOSE(fabs(x) < 1e6f, cos(K(x)), ulp_wave(x, 1, zero)) }
static float ulp_tan(float x, uint zero) { CHOOSE(fabs(x) < 1e6f, tan(K(x)), OVER(ulp_wave(x, 0, zero), ulp_wave(x, 1, zero))) }
static float ulp_atan(float x, uint zero) { CHOOSE(USUAL(x), atan(K(x)), ulp_angle(ONE(x), ONE(1.0f), zero)) }
static float ulp_atan2(float y, float x, uint zero) { CHOOSE(USUAL(x) && USUAL(y), atan2(K(y), K(x)), ulp_angle(ONE(y), ONE(x), zero)) }
static float ulp_asin(float x, uint zero) { CHOOSE(fabs(x) < 1.0f, asin(K(x)), ulp_angle(ONE(x), CIRCLE(x), zero)) }
static float ulp_acos(float x, uint zero) { CHOOSE(fabs(x) < 1.0f, acos(K(x)), ulp_angle(CIRCLE(x), ONE(x), zero)) }
static float ulp_sinh(float x, uint zero) { CHOOSE(1, sinh(K(x)), 0.5f * PLUS(EXPM1(ONE(x)), -EXPM1(ONE(-x)))) }
static float ulp_cosh(float x, uint zero) { CHOOSE(1, cosh(K(x)), 0.5f * PLUS(EXP(ONE(x)), EXP(ONE(-x)))) }
static float ulp_tanh(float x, uint zero)
{
    const float2 rise = EXPM1(ONE(2.0f * clamp(x, -20.0f, 20.0f)));
    CHOOSE(1, tanh(K(x)), OVER(rise, PLUS(rise, ONE(2.0f))))
}
#undef K
#undef P
#undef ONE
#undef PLUS
#undef TIMES
#undef OVER
#undef LN2
#undef LN10
#undef USUAL
#undef CHOOSE
#undef EXP
#undef LOG
#undef EXPM1
#undef CIRCLE
#undef POWER
