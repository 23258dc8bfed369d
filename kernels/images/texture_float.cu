
extern "C" __global__ void @NAME@(cudaTextureObject_t texture, float4* out)
{
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = tex2D<float4>(texture, i % @WIDTH@, i / @WIDTH@);
}
