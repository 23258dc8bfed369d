// The hooks that tell buffers, images and samplers from plain values among a kernel's arguments.
#include "core/recording/recorder/opencl/objects.h"
#include "core/recording/recorder/recording.h"

namespace ulpscope::recorder {
namespace {

cl_mem noteMemory(cl_mem memory)
{
    ifRecording([&](const spool::Spool&) {
        const auto forget = [](cl_mem dead, void*) { objects().memory.erase(dead); };
        if (memory && REAL(clSetMemObjectDestructorCallback)(memory, forget, nullptr) == CL_SUCCESS) {
            objects().memory.put(memory, memory);
        }
    });
    return memory;
}

cl_sampler noteSampler(cl_sampler sampler)
{
    ifRecording([&](const spool::Spool&) {
        if (sampler) {
            const auto setting = [&](cl_sampler_info name) {
                return infoOf<cl_uint>(REAL(clGetSamplerInfo), sampler, name);
            };
            // The values of CLK_NORMALIZED_COORDS_TRUE, CLK_ADDRESS_... and CLK_FILTER_... in OpenCL C.
            objects().samplers.put(sampler,
                                   SamplerBits((setting(CL_SAMPLER_NORMALIZED_COORDS) != 0 ? 1 : 0) |
                                               2 * (setting(CL_SAMPLER_ADDRESSING_MODE) - CL_ADDRESS_NONE) |
                                               (setting(CL_SAMPLER_FILTER_MODE) == CL_FILTER_LINEAR ? 0x20 : 0x10)));
        }
    });
    return sampler;
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, std::size_t size, void* host, cl_int* status)
{
    return noteMemory(REAL(clCreateBuffer)(context, flags, size, host, status));
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties* properties, cl_mem_flags flags,
                                    std::size_t size, void* host, cl_int* status)
{
    return noteMemory(REAL(clCreateBufferWithProperties)(context, properties, flags, size, host, status));
}

cl_mem clCreateSubBuffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type, const void* region,
                         cl_int* status)
{
    return noteMemory(REAL(clCreateSubBuffer)(parent, flags, type, region, status));
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format* format, const cl_image_desc* shape,
                     void* host, cl_int* status)
{
    return noteMemory(REAL(clCreateImage)(context, flags, format, shape, host, status));
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties* properties, cl_mem_flags flags,
                                   const cl_image_format* format, const cl_image_desc* shape, void* host,
                                   cl_int* status)
{
    return noteMemory(REAL(clCreateImageWithProperties)(context, properties, flags, format, shape, host, status));
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format* format, std::size_t width,
                       std::size_t height, std::size_t rowPitch, void* host, cl_int* status)
{
    return noteMemory(REAL(clCreateImage2D)(context, flags, format, width, height, rowPitch, host, status));
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format* format, std::size_t width,
                       std::size_t height, std::size_t depth, std::size_t rowPitch, std::size_t slicePitch, void* host,
                       cl_int* status)
{
    return noteMemory(
        REAL(clCreateImage3D)(context, flags, format, width, height, depth, rowPitch, slicePitch, host, status));
}

cl_mem clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_GLuint buffer, cl_int* status)
{
    return noteMemory(REAL(clCreateFromGLBuffer)(context, flags, buffer, status));
}

cl_mem clCreateFromGLRenderbuffer(cl_context context, cl_mem_flags flags, cl_GLuint buffer, cl_int* status)
{
    return noteMemory(REAL(clCreateFromGLRenderbuffer)(context, flags, buffer, status));
}

cl_mem clCreateFromGLTexture(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level,
                             cl_GLuint texture, cl_int* status)
{
    return noteMemory(REAL(clCreateFromGLTexture)(context, flags, target, level, texture, status));
}

cl_mem clCreateFromGLTexture2D(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level,
                               cl_GLuint texture, cl_int* status)
{
    return noteMemory(REAL(clCreateFromGLTexture2D)(context, flags, target, level, texture, status));
}

cl_mem clCreateFromGLTexture3D(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level,
                               cl_GLuint texture, cl_int* status)
{
    return noteMemory(REAL(clCreateFromGLTexture3D)(context, flags, target, level, texture, status));
}

cl_sampler clCreateSampler(cl_context context, cl_bool isNormalised, cl_addressing_mode addressing,
                           cl_filter_mode filter, cl_int* status)
{
    return noteSampler(REAL(clCreateSampler)(context, isNormalised, addressing, filter, status));
}

cl_sampler clCreateSamplerWithProperties(cl_context context, const cl_sampler_properties* properties, cl_int* status)
{
    return noteSampler(REAL(clCreateSamplerWithProperties)(context, properties, status));
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

} // namespace ulpscope::recorder
