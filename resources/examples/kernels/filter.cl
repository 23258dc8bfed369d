// Local contrast: the standard deviation of the 5 x 5 pixels around each one, from their moments.
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void local_contrast(read_only image2d_t picture, write_only image2d_t contrast)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float sum = 0.0f, squares = 0.0f;
    for (int y = -2; y <= 2; y++) {
        for (int x = -2; x <= 2; x++) {
            float value = read_imagef(picture, nearest, at + (int2)(x, y)).x;
            sum += value;
            squares += value * value;
        }
    }
    float mean = sum * 0.04f;
    float variance = squares * 0.04f - mean * mean;
    write_imagef(contrast, at, (float4)(sqrt(fmax(variance, 0.0f))));
}
