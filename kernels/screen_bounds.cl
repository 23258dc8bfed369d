
// Interval arithmetic in the device's doubles, by the rules of core/math/reference/estimator.cpp.
// A double2 is (low, high). Both are NaN if the value is; (-inf, +inf) means that nothing is known.
// Functions are static, or NVIDIA compiles each one whether it is used or not, which doubles the build time.

#define UNKNOWN PAIR(-INFINITY, INFINITY)
#define UNDERFLOW_AT (4 * DBL_MIN)
#define OVERFLOW_AT (DBL_MAX / 4)

#define SHAPE_MONOTONE 0
#define SHAPE_POWER 1
#define SHAPE_WAVE 2
#define SHAPE_SAWTOOTH 3
#define SHAPE_IRREGULAR 4

static double2 point(double value)
{
    return PAIR(value, value);
}

static double2 padded(double2 value, double by)
{
    return PAIR(value.x - by, value.y + by);
}

static double2 widened(double value, double tolerance, int zeroIsExact)
{
    const double size = fabs(value);
    if (size >= UNDERFLOW_AT && size <= OVERFLOW_AT) {
        return PAIR(fma(-size, tolerance, value), fma(size, tolerance, value));
    }
    const double inner = size < UNDERFLOW_AT ? 0 : size > OVERFLOW_AT ? OVERFLOW_AT / 2 : size;
    const double outer = size == 0 && zeroIsExact ? 0 : size < UNDERFLOW_AT ? 2 * UNDERFLOW_AT : size * (1 + tolerance);
    return signbit(value) ? PAIR(-outer, -inner) : PAIR(inner, outer);
}

static double2 rounded_unless(int isExact, double value)
{
    return isExact ? point(value) : widened(value, DBL_EPSILON, 0);
}

static double2 bounded_sum(double x, double y)
{
    const double sum = x + y;
    const double second = sum - x;
    return rounded_unless((x - (sum - second)) + (y - second) == 0, sum);
}

static double2 bounded_product(double x, double y)
{
    const double product = x * y;
    return rounded_unless(x == 0 || y == 0 || (fabs(product) > 0x1p-900 && fma(x, y, -product) == 0), product);
}

// Near its zeros on the negative axis a device's lgamma is accurate only in absolute terms.
static double2 bounded_lgamma(double x)
{
    const double2 value = widened(lgamma(x), 4 * TOLERANCE, 0);
    return x < -2 && isfinite(x) ? padded(value, TOLERANCE) : value;
}

// Drivers often get the sign of these zeros wrong, in double as in float.
static double sin_pi(double x)
{
    const double whole = rint(x);
    const double size = sinpi(x - whole);
    return size == 0 ? copysign(0.0, x) : rint(whole / 2) * 2 == whole ? size : -size;
}

static double cos_pi(double x)
{
    const double whole = rint(x);
    const double size = sinpi(0.5 - fabs(x - whole));
    return size == 0 ? 0 : rint(whole / 2) * 2 == whole ? size : -size;
}

static int is_unknown(double2 value)
{
    return value.x == -INFINITY && value.y == INFINITY;
}

static int precedes(double first, double second)
{
    return first < second || (first == second && signbit(first) && !signbit(second));
}

// An argument is tried at its ends and, where it has them inside, at both zeros.
static int corners_of(double2 value)
{
    return !precedes(value.x, value.y) ? 1 : value.x < 0 && value.y > 0 ? 4 : 2;
}

static double corner(double2 value, int number)
{
    return number == 0 ? value.x : number == 1 ? value.y : number == 2 ? -0.0 : 0.0;
}

static double2 hull(double2 sofar, double2 more, int mustRise)
{
    if (isnan(sofar.x) != isnan(more.x) || (mustRise && more.y < sofar.x)) {
        return UNKNOWN;
    }
    return PAIR(precedes(more.x, sofar.x) ? more.x : sofar.x, precedes(sofar.y, more.y) ? more.y : sofar.y);
}

static double2 shaped(double2 value, double2 first, double2 second, int shape, int isEquality)
{
    const double width = first.x < first.y ? first.y - first.x : 0;
    const int secondVaries = second.x < second.y;
    const int areApart = first.y < second.x || second.y < first.x;
    if ((shape == SHAPE_POWER && first.x < 0 && secondVaries) ||
        ((shape == SHAPE_WAVE || shape == SHAPE_SAWTOOTH) && !(width < 0.25)) ||
        (shape == SHAPE_IRREGULAR && (width > 0 || secondVaries) && !(isEquality && areApart))) {
        return UNKNOWN;
    }
    const double stray = 2 * width * width + TOLERANCE * fabs(value.x);
    return shape == SHAPE_WAVE && width > 0 ? padded(value, stray) : value;
}

static double2 chosen(double2 condition, double2 whenTrue, double2 whenFalse)
{
    return condition.x == 0 && condition.y == 0 ? whenFalse : condition.x <= 0 && condition.y >= 0 ? UNKNOWN : whenTrue;
}

static double2 as_whole(double2 value, double lowest, double highest)
{
    const double2 whole = PAIR(trunc(value.x) + 0.0, trunc(value.y) + 0.0);
    return whole.x == whole.y && whole.x >= lowest && whole.y <= highest ? whole : UNKNOWN;
}
