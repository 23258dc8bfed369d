
// One plain kernel for one formula. Inputs come from buffers, so that the compiler can fold nothing.
extern "C" __global__ void @NAME@(@PARAMETERS@)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
@BODY@}
