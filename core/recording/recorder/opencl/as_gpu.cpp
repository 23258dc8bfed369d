// The hooks behind --as-gpu, for programs that refuse a CPU device.
#include "core/recording/recorder/opencl/loader.h"
#include "core/recording/recorder/recording.h"

namespace ulpscope::recorder {
namespace {

bool posesAsGpu()
{
    return theSpool() && theSpool()->settings().posesAsGpu;
}

/// Some drivers take only one type at a time, so a CPU is asked for only if there is no GPU.
bool shouldTryCpu(cl_device_type type, cl_int status)
{
    return status == CL_DEVICE_NOT_FOUND && (type & CL_DEVICE_TYPE_GPU) != 0 && posesAsGpu();
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id* devices, cl_uint* count)
{
    const cl_int status = REAL(clGetDeviceIDs)(platform, type, room, devices, count);
    return shouldTryCpu(type, status) ? REAL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_CPU, room, devices, count)
                                      : status;
}

cl_context clCreateContextFromType(const cl_context_properties* properties, cl_device_type type,
                                   void (*notify)(const char*, const void*, std::size_t, void*), void* data,
                                   cl_int* status)
{
    cl_int ownStatus = CL_SUCCESS;
    status = status ? status : &ownStatus;
    cl_context context = REAL(clCreateContextFromType)(properties, type, notify, data, status);
    return shouldTryCpu(type, *status)
               ? REAL(clCreateContextFromType)(properties, CL_DEVICE_TYPE_CPU, notify, data, status)
               : context;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, std::size_t size, void* value, std::size_t* actualSize)
{
    const cl_int status = REAL(clGetDeviceInfo)(device, name, size, value, actualSize);
    if (status == CL_SUCCESS && name == CL_DEVICE_TYPE && value && posesAsGpu()) {
        if (auto& type = *static_cast<cl_device_type*>(value); (type & CL_DEVICE_TYPE_CPU) != 0) {
            type = (type & ~cl_device_type{CL_DEVICE_TYPE_CPU}) | CL_DEVICE_TYPE_GPU;
        }
    }
    return status;
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

} // namespace ulpscope::recorder
