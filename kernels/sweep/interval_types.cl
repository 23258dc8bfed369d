
// What interval_rules.h needs on a device.
#define INTERVAL_FUNCTION static
#define REAL_MIN DBL_MIN
#define REAL_MAX DBL_MAX

typedef double Real;
typedef struct {
    Real low;
    Real high;
} Interval;

