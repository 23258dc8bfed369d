// Sorts one output of one sample. Like screen_rules.h this is both OpenCL C and C++. Before it come that file, and:
//   SCREEN_CONTEXT                                   a last parameter, or nothing
//   BOUNDS_AT(output, first, second, &low, &high)    the estimate at other inputs

struct ScreenInputs {
    double first;
    double second;
    int first_is_subnormal;
    int second_is_subnormal;
    int has_special;
    int has_signalling_nan;
};

// Most results are plainly measured, and need none of this.
SCREEN_FUNCTION int needs_review(struct Screened screened, int isSentinel, int hasOddInput)
{
    return screened.kind != KIND_MEASURED || isSentinel || hasOddInput;
}

SCREEN_FUNCTION int reviewed_kind(struct Screened screened, double result, uint bits, int isSentinel, struct ScreenInputs inputs,
                                  int output, struct ScreenRules rules SCREEN_CONTEXT)
{
    if (isSentinel && is_off(screened, rules)) {
        return KIND_SENTINEL;
    }
    if (inputs.has_signalling_nan && is_off(screened, rules)) {
        return KIND_UNDEFINED;
    }
    if ((inputs.first_is_subnormal || inputs.second_is_subnormal) && screened.kind != KIND_UNSURE && may_be_flushed_input(screened, rules)) {
        const int isSelected = (inputs.first_is_subnormal && result == inputs.first) || (inputs.second_is_subnormal && result == inputs.second);
        const double compared = rules.may_select_unflushed && isSelected ? 0 : result;
        for (int way = 1; way < (inputs.second_is_subnormal ? 9 : 3); ++way) {
            if (way % 3 == 0 || inputs.first_is_subnormal) {
                double low = 0;
                double high = 0;
                BOUNDS_AT(output, flushed(inputs.first, inputs.first_is_subnormal, way % 3),
                          flushed(inputs.second, inputs.second_is_subnormal, way / 3), &low, &high);
                if (fits_flushed_inputs(compared, bits, low, high, rules)) {
                    return KIND_FLUSHED;
                }
            }
        }
    }
    if (rules.zero_depends_on_input && inputs.has_special) {
        // Only the judge knows whether a zero is prescribed here, so it is asked wherever that would matter.
        double low = 0;
        double high = 0;
        BOUNDS_AT(output, inputs.first, inputs.second, &low, &high);
        rules.binds_sign_of_zero = 1;
        rules.prescribes_zero = 1;
        if (screen_result(result, bits, low, high, rules).kind != screened.kind) {
            return KIND_UNSURE;
        }
    }
    const int isRounded = screened.kind == KIND_MEASURED && screened.ulps < 0.5;
    return rules.prescribes_values && inputs.has_special && !isRounded && screened.kind != KIND_FLUSHED ? KIND_UNSURE : screened.kind;
}
