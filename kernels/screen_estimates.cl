
// The generated estimates, by output, in the forms that screen_sample.h and screen.cl ask for.
double2 estimate(int output, double first, double second)
{
    return output == 0 ? estimate0(first, second) : estimate@LAST_OUTPUT@(first, second);
}

int is_undefined(int output, double first, double second)
{
    return output == 0 ? @FIRST_UNDEFINED@ : @SECOND_UNDEFINED@;
}

void bounds_at(int output, double first, double second, double* low, double* high)
{
    const double2 bounds = estimate(output, first, second);
    *low = bounds.x;
    *high = bounds.y;
}

#define SCREEN_CONTEXT
#define BOUNDS_AT bounds_at
