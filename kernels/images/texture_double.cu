
// Two doubles from each texel of an int4 texture with point filtering. The host copies its doubles in as they are.
extern "C" __global__ void @NAME@(cudaTextureObject_t texture, double2* out)
{
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    const int4 texel = tex2D<int4>(texture, i % @WIDTH@, i / @WIDTH@);
    out[i] = make_double2(__hiloint2double(texel.y, texel.x), __hiloint2double(texel.w, texel.z));
}
