
// Fills the probe's input buffers, and marks its outputs as not yet written. Past the last index it repeats that one.
extern "C" __global__ void feed(uint first, uint last, uint sentinel@PARAMETERS@)
{
    for (uint lane = 0; lane < @WIDTH@; ++lane) {
        const uint i = (blockIdx.x * @WIDTH@ + lane) * blockDim.x + threadIdx.x;
        const uint index = first + min(i, last - first);
@STORES@    }
}
