// The functions that the strict and the watched forms of a kernel call, for OpenCL C and CUDA alike. Each is written out
// for the types that need it: T is the type, U the unsigned integers of its size, M what a comparison of it gives, and
// W the doubles of its width. `zero` is 0, which the compiler cannot know, so it can neither fuse nor rearrange.

//: keep
static @T@ ulp_keep_@T@(@T@ x, unsigned zero) { return @AS_T@((@U@)(@AS_U@(x) | (@U@)zero)); }

//: widen
static @W@ ulp_widen_@T@(@T@ x, unsigned zero) { return ulp_keep_@W@(@TO_W@(ulp_keep_@T@(x, zero)), zero); }

//: narrow
static @T@ ulp_narrow_@T@(@W@ x, unsigned zero) { return ulp_keep_@T@(@TO_T@(ulp_keep_@W@(x, zero)), zero); }

//: magnitude
static @U@ ulp_magnitude_@T@(@T@ x, unsigned zero) { return (@U@)((@AS_U@(x) | (@U@)zero) << 1) >> 1; }

//: isnan
static @M@ ulp_isnan_@T@(@T@ x, unsigned zero) { return ulp_magnitude_@T@(x, zero) > (@U@)@INFINITY@; }

//: isinf
static @M@ ulp_isinf_@T@(@T@ x, unsigned zero) { return ulp_magnitude_@T@(x, zero) == (@U@)@INFINITY@; }

//: isfinite
static @M@ ulp_isfinite_@T@(@T@ x, unsigned zero) { return ulp_magnitude_@T@(x, zero) < (@U@)@INFINITY@; }

//: compare
static @M@ @NAME@(@T@ a, @T@ b, unsigned zero)
{
    const @M@ unordered = ulp_isnan_@T@(a, zero) || ulp_isnan_@T@(b, zero);
    return (ulp_keep_@T@(a, zero) @OPERATOR@ ulp_keep_@T@(b, zero)) @UNLESS@ unordered;
}

//: update
static @TARGET@ @NAME@(@SPACE@ @TARGET@* target, @T@ operand, unsigned ulp_zero)
{
    const @TARGET@ before = *target;
    const @TARGET@ after = @VALUE@;
    *target = after;
    return @RESULT@;
}

//: sincos
static @T@ @NAME@(@T@ x, @SPACE@ @T@* cosine, unsigned ulp_zero)
{
    *cosine = @COSINE@;
    return @SINE@;
}

//: watch
// The log has 8-byte slots. Its first four words are the next free slot and the global id of the watched work-item.
static @T@ ulp_watch_@ID@(@T@ x, unsigned site, @GLOBAL@ unsigned* log)
{
    if (@IS_WATCHED@ && log[0] + @LANES@ < @SLOTS@) {
        @GLOBAL@ unsigned* entry = log + 2 * log[0];
        log[0] += 1 + @LANES@;
        entry[0] = site;
        @STORES@
    }
    return x;
}
