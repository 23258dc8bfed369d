// What ilogb must return for zero and for NaN is the implementation's choice, made known by these two macros.
kernel void ilogb_macros(global int* out)
{
    out[0] = FP_ILOGB0;
    out[1] = FP_ILOGBNAN;
}
