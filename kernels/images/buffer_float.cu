
extern "C" __global__ void @NAME@(const float4* in, float4* out)
{
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i];
}
