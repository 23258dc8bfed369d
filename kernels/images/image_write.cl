
kernel void @NAME@(global const float4* in, write_only image2d_t image)
{
    const uint i = get_global_id(0);
    write_imagef(image, (int2)(i % @WIDTH@, i / @WIDTH@), in[i]);
}
