
kernel void @NAME@(global const float4* in, global float4* out)
{
    out[get_global_id(0)] = in[get_global_id(0)];
}
