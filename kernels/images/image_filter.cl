
// The image is two texels, 0 and 1, whose centres are at 0.5 and 1.5. So a perfect filter returns its position.
kernel void @NAME@(global const float* positions, global float* out, read_only image2d_t image)
{
    const sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
    for (uint i = 4 * get_global_id(0); i < 4 * get_global_id(0) + 4; ++i) {
        out[i] = read_imagef(image, linear, (float2)(0.5f + positions[i], 0.5f)).x;
    }
}
