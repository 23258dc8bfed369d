
extern "C" __global__ void @NAME@(const double2* in, double2* out)
{
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i];
}
