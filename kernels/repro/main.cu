/* Runs one CUDA kernel on one input, and prints the expected and the actual bits. Written by ulpscope.
 * Build it as `buildCommand` says: the options matter.
 *
 * Exits with 0 if the bits are as expected, 1 if they are not, and 2 if it could not run. */
static const char* const buildCommand = @OPTIONS@;

#include <math.h>
@COMMON@
@KERNEL@
static void check(cudaError_t status, const char* what)
{
    if (status != cudaSuccess) {
        fprintf(stderr, "%s failed: %s\n", what, cudaGetErrorString(status));
        exit(2);
    }
}

int main()
{
    printf("%sBuild:    %s\n", story, buildCommand);
    cudaDeviceProp device;
    check(cudaGetDeviceProperties(&device, 0), "cudaGetDeviceProperties");
    printf("\n%s\n", device.name);

    void* memory[BUFFERS];
    void* arguments[BUFFERS];
    unsigned char* bytes[BUFFERS];
    for (int i = 0; i < BUFFERS; ++i) {
        bytes[i] = filled(i);
        arguments[i] = &memory[i];
        check(cudaMalloc(&memory[i], sizeOf(i)), "cudaMalloc");
        check(cudaMemcpy(memory[i], bytes[i], sizeOf(i), cudaMemcpyHostToDevice), "cudaMemcpy");
    }
    check(cudaLaunchKernel((const void*)probe, dim3(WORK_ITEMS / GROUP_SIZE), dim3(GROUP_SIZE), arguments, 0, 0), "cudaLaunchKernel");

    int differing = 0;
    for (int i = INPUTS; i < BUFFERS; ++i) {
        check(cudaMemcpy(bytes[i], memory[i], sizeOf(i), cudaMemcpyDeviceToHost), "cudaMemcpy");
        differing += report(i, bytes[i]);
    }
    return differing > 0;
}
