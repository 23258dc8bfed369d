
// Two doubles from each texel of a CL_RGBA, CL_FLOAT image. This is not safe: the read may change any half of a double
// that looks like a NaN or a subnormal float. Use CL_UNSIGNED_INT32.
kernel void @NAME@(read_only image2d_t image, global double2* out)
{
    const sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
    const uint i = get_global_id(0);
    const float4 texel = read_imagef(image, exact, (int2)(i % @WIDTH@, i / @WIDTH@));
    out[i] = as_double2(texel);
}
