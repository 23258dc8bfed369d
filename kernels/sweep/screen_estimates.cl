
// The generated estimates, by output, in the forms that screen_sample.h and screen.cl ask for.
static Interval estimate(int output, double first, double second)
{
    return output == 0 ? estimate0(first, second) : estimate@LAST_OUTPUT@(first, second);
}

// For all but the main loop: every inlined copy lengthens the build.
static __attribute__((noinline)) Interval estimate_by_call(int output, double first, double second)
{
    return estimate(output, first, second);
}

static int is_undefined(int output, double first, double second)
{
    return output == 0 ? @FIRST_UNDEFINED@ : @SECOND_UNDEFINED@;
}

static void bounds_at(int output, double first, double second, double* low, double* high)
{
    const Interval bounds = estimate_by_call(output, first, second);
    *low = bounds.low;
    *high = bounds.high;
}

#define SCREEN_CONTEXT
#define BOUNDS_AT bounds_at
