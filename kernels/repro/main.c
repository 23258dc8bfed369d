/* Runs one OpenCL kernel on one input, and prints the expected and the actual bits. Written by ulpscope.
 *
 *     cc repro.c -lOpenCL && ./a.out [PART OF A DEVICE'S NAME]
 *
 * Exits with 0 if the bits are as expected, 1 if they are not, and 2 if it could not run. */
#define _POSIX_C_SOURCE 200112L
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

@COMMON@
static const char* const options = @OPTIONS@;
static const char* source =
@KERNEL@;

static void check(cl_int status, const char* what)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "%s failed with %d\n", what, status);
        exit(2);
    }
}

/* Returns how many values differ, or -1 if the kernel does not build. */
static int runOn(cl_device_id device)
{
    cl_int status;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "clCreateContext");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    check(status, "clCreateCommandQueue");
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    check(status, "clCreateProgramWithSource");
    if (clBuildProgram(program, 1, &device, options, NULL, NULL) != CL_SUCCESS) {
        static char log[1 << 16];
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log - 1, log, NULL);
        printf("  The kernel does not build.\n%s\n", log);
        return -1;
    }
    cl_kernel kernel = clCreateKernel(program, "probe", &status);
    check(status, "clCreateKernel");

    cl_mem memory[BUFFERS];
    unsigned char* bytes[BUFFERS];
    for (int i = 0; i < BUFFERS; ++i) {
        bytes[i] = filled(i);
        memory[i] = clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeOf(i), bytes[i], &status);
        check(status, "clCreateBuffer");
        check(clSetKernelArg(kernel, i, sizeof(cl_mem), &memory[i]), "clSetKernelArg");
    }
    const size_t workItems = WORK_ITEMS;
    size_t groupSize = GROUP_SIZE;
    size_t largestGroup = 1;
    clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof largestGroup, &largestGroup, NULL);
    while (groupSize > 1 && groupSize > largestGroup) {
        groupSize /= 2;
    }
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &workItems, &groupSize, 0, NULL, NULL), "clEnqueueNDRangeKernel");

    int differing = 0;
    for (int i = INPUTS; i < BUFFERS; ++i) {
        check(clEnqueueReadBuffer(queue, memory[i], CL_TRUE, 0, sizeOf(i), bytes[i], 0, NULL, NULL), "clEnqueueReadBuffer");
        differing += report(i, bytes[i]);
    }
    return differing;
}

/* Runs on the devices whose names hold these texts. Returns the exit status. */
static int runOnAll(const char* wantedDevice, const char* wantedPlatform)
{
    enum { MOST = 32 };
    cl_platform_id platforms[MOST];
    cl_uint platformCount = 0;
    int exitStatus = 2;
    clGetPlatformIDs(MOST, platforms, &platformCount);
    for (cl_uint p = 0; p < platformCount && p < MOST; ++p) {
        cl_device_id devices[MOST];
        cl_uint deviceCount = 0;
        char platform[256] = "";
        clGetPlatformInfo(platforms[p], CL_PLATFORM_NAME, sizeof platform - 1, platform, NULL);
        clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST, devices, &deviceCount);
        for (cl_uint d = 0; d < deviceCount && d < MOST; ++d) {
            char name[256] = "";
            char driver[256] = "";
            clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof name - 1, name, NULL);
            clGetDeviceInfo(devices[d], CL_DRIVER_VERSION, sizeof driver - 1, driver, NULL);
            if (strstr(name, wantedDevice) && strstr(platform, wantedPlatform)) {
                printf("\n%s, %s %s\n", name, platform, driver);
                const int differing = runOn(devices[d]);
                exitStatus = differing > 0 || exitStatus == 1 ? 1 : differing == 0 ? 0 : exitStatus;
            }
        }
    }
    return exitStatus;
}

int main(int argc, char** argv)
{
    setenv("RUSTICL_ENABLE", "llvmpipe,radeonsi,iris,nouveau", 0); /* Without it, Rusticl hides its devices. */
    fputs(story, stdout);
    int exitStatus = argc > 1 ? runOnAll(argv[1], "") : runOnAll(@DEVICE@, @PLATFORM@);
    if (exitStatus == 2 && argc == 1) { /* On someone else's machine, the same driver's device has another name. */
        exitStatus = runOnAll("", @PLATFORM@);
    }
    if (exitStatus == 2) {
        fputs("No device ran the kernel. Give part of a device's name, or \"\" for all.\n", stderr);
    }
    return exitStatus;
}
