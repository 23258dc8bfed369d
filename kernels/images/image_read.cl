
kernel void @NAME@(read_only image2d_t image, global float4* out)
{
    const sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
    const uint i = get_global_id(0);
    out[i] = read_imagef(image, exact, (int2)(i % @WIDTH@, i / @WIDTH@));
}
