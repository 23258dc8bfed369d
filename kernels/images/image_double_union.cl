
// Two doubles from each texel of a CL_RGBA, CL_UNSIGNED_INT32 image. The host copies its doubles in as they are.
kernel void @NAME@(read_only image2d_t image, global double2* out)
{
    const sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
    const uint i = get_global_id(0);
    union {
        uint4 words;
        double2 values;
    } texel;
    texel.words = read_imageui(image, exact, (int2)(i % @WIDTH@, i / @WIDTH@));
    out[i] = texel.values;
}
