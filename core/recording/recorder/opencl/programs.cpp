// The hooks that follow a program from its source to its kernels' arguments.
#include "core/recording/recorder/compilation.h"
#include "core/recording/recorder/opencl/objects.h"
#include "core/recording/recorder/recording.h"

#include <algorithm>

namespace ulpscope::recorder {
namespace {

/// A new program may have a dead one's address.
cl_program withoutSource(cl_program program)
{
    ifRecording([&](const spool::Spool&) { objects().programs.erase(program); });
    return program;
}

/// Before the driver is called, since its callback may use the program at once.
void noteCompilation(cl_program program, const char* options, std::span<const cl_program> headers = {},
                     const char** headerNames = nullptr)
{
    ifRecording([&](const spool::Spool& spool) {
        ProgramState state = objects().programs[program];
        if (state.pieces.empty()) {
            return;
        }
        objects().programs.put(program, {state.pieces});
        spool::Unit unit{.pieces = state.pieces};
        for (std::size_t i = 0; i < headers.size(); ++i) {
            std::string text;
            for (const spool::Blob& piece : objects().programs[headers[i]].pieces) {
                text += spool.text(piece.hash);
            }
            unit.includes.push_back({headerNames[i], spool.store(text)});
        }
        const spool::Program whole{{compiledUnit(spool, std::move(unit), splitOptions(options), Language::OpenCl)}};
        state.built = spool.store(spool::encode(whole)).hash;
        objects().programs.put(program, std::move(state));
    });
}

void noteLinking(cl_program linked, const char* options, std::span<const cl_program> parts)
{
    ifRecording([&](const spool::Spool& spool) {
        spool::Program whole{.linkOptions = splitOptions(options)};
        for (cl_program part : parts) {
            const ContentHash built = objects().programs[part].built;
            if (built.value.empty()) {
                return;
            }
            std::ranges::move(spool::decode<spool::Program>(spool.text(built)).units, std::back_inserter(whole.units));
        }
        objects().programs.put(linked, {.built = spool.store(spool::encode(whole)).hash});
    });
}

void noteBinaries(cl_program program, const unsigned char* const* binaries)
{
    ifRecording([&](const spool::Spool& spool) {
        const ContentHash built = objects().programs[program].built;
        std::vector<std::size_t> sizes(infoOf<cl_uint>(REAL(clGetProgramInfo), program, CL_PROGRAM_NUM_DEVICES));
        require(REAL(clGetProgramInfo)(program, CL_PROGRAM_BINARY_SIZES, sizes.size() * sizeof(std::size_t),
                                       sizes.data(), nullptr));
        for (std::size_t i = 0; i < sizes.size(); ++i) {
            if (binaries[i] && !built.value.empty()) {
                spool.noteOrigin(std::as_bytes(std::span(binaries[i], sizes[i])), built);
            }
        }
    });
}

void noteKernel(cl_kernel kernel, cl_program program)
{
    ifRecording([&](const spool::Spool&) {
        const auto count = infoOf<cl_uint>(REAL(clGetKernelInfo), kernel, CL_KERNEL_NUM_ARGS);
        objects().kernels.put(kernel, {infoOf<std::string>(REAL(clGetKernelInfo), kernel, CL_KERNEL_FUNCTION_NAME),
                                       objects().programs[program].built,
                                       std::vector<std::optional<spool::Argument>>(count), std::vector<bool>(count)});
    });
}

void noteArgument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value, bool isSharedVirtual)
{
    ifRecording([&](const spool::Spool&) {
        objects().kernels.change(kernel, [&](KernelState& state) {
            const auto* bytes = static_cast<const std::byte*>(value);
            state.arguments.at(index) =
                value ? spool::Argument{Bytes(bytes, bytes + size)} : spool::Argument{.nullBytes = size};
            state.isSharedVirtual.at(index) = isSharedVirtual;
        });
    });
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** strings,
                                     const std::size_t* lengths, cl_int* status)
{
    cl_program program = withoutSource(REAL(clCreateProgramWithSource)(context, count, strings, lengths, status));
    ifRecording([&](const spool::Spool& spool) {
        ProgramState state;
        for (cl_uint i = 0; program && i < count; ++i) {
            const auto text = lengths && lengths[i] > 0 ? std::string_view(strings[i], lengths[i]) : strings[i];
            state.pieces.push_back(spool.store(text.substr(0, text.find_last_not_of('\0') + 1)));
        }
        objects().programs.put(program, std::move(state));
    });
    return program;
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id* devices,
                                     const std::size_t* lengths, const unsigned char** binaries, cl_int* statuses,
                                     cl_int* status)
{
    ContentHash origin;
    ifRecording([&](const spool::Spool& spool) {
        if (count > 0 && lengths && binaries && binaries[0]) {
            origin = spool.originOf(std::as_bytes(std::span(binaries[0], lengths[0])));
        }
    });
    if (origin.value.empty() && theSpool() && theSpool()->settings().forcesSource) {
        std::fill_n(statuses, statuses ? count : 0, CL_INVALID_BINARY);
        std::fill_n(status, status ? 1 : 0, CL_INVALID_BINARY);
        return nullptr;
    }
    cl_program program = REAL(clCreateProgramWithBinary)(context, count, devices, lengths, binaries, statuses, status);
    ifRecording([&](const spool::Spool&) { objects().programs.put(program, {.built = origin}); });
    return program;
}

cl_program clCreateProgramWithIL(cl_context context, const void* code, std::size_t length, cl_int* status)
{
    return withoutSource(REAL(clCreateProgramWithIL)(context, code, length, status));
}

cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint count, const cl_device_id* devices,
                                             const char* names, cl_int* status)
{
    return withoutSource(REAL(clCreateProgramWithBuiltInKernels)(context, count, devices, names, status));
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                      void (*notify)(cl_program, void*), void* data)
{
    noteCompilation(program, options);
    return REAL(clBuildProgram)(program, count, devices, options, notify, data);
}

cl_int clCompileProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                        cl_uint headerCount, const cl_program* headers, const char** headerNames,
                        void (*notify)(cl_program, void*), void* data)
{
    noteCompilation(program, options, {headers, headers && headerNames ? headerCount : 0}, headerNames);
    return REAL(clCompileProgram)(program, count, devices, options, headerCount, headers, headerNames, notify, data);
}

cl_program clLinkProgram(cl_context context, cl_uint count, const cl_device_id* devices, const char* options,
                         cl_uint partCount, const cl_program* parts, void (*notify)(cl_program, void*), void* data,
                         cl_int* status)
{
    cl_program linked =
        withoutSource(REAL(clLinkProgram)(context, count, devices, options, partCount, parts, notify, data, status));
    if (linked) {
        noteLinking(linked, options, {parts, partCount});
    }
    return linked;
}

cl_int clGetProgramInfo(cl_program program, cl_program_info name, std::size_t size, void* value,
                        std::size_t* actualSize)
{
    const cl_int status = REAL(clGetProgramInfo)(program, name, size, value, actualSize);
    if (status == CL_SUCCESS && name == CL_PROGRAM_BINARIES && value) {
        noteBinaries(program, static_cast<unsigned char**>(value));
    }
    return status;
}

cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* status)
{
    cl_kernel kernel = REAL(clCreateKernel)(program, name, status);
    if (kernel) {
        noteKernel(kernel, program);
    }
    return kernel;
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint room, cl_kernel* kernels, cl_uint* count)
{
    cl_uint ownCount = 0;
    count = count ? count : &ownCount;
    const cl_int status = REAL(clCreateKernelsInProgram)(program, room, kernels, count);
    for (cl_uint i = 0; status == CL_SUCCESS && kernels && i < std::min(*count, room); ++i) {
        noteKernel(kernels[i], program);
    }
    return status;
}

cl_kernel clCloneKernel(cl_kernel original, cl_int* status)
{
    cl_kernel kernel = REAL(clCloneKernel)(original, status);
    ifRecording([&](const spool::Spool&) { objects().kernels.put(kernel, objects().kernels[original]); });
    return kernel;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, std::size_t size, const void* value)
{
    const cl_int status = REAL(clSetKernelArg)(kernel, index, size, value);
    if (status == CL_SUCCESS) {
        noteArgument(kernel, index, size, value, false);
    }
    return status;
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void* pointer)
{
    const cl_int status = REAL(clSetKernelArgSVMPointer)(kernel, index, pointer);
    if (status == CL_SUCCESS) {
        noteArgument(kernel, index, sizeof pointer, nullptr, pointer != nullptr);
    }
    return status;
}

cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info name, std::size_t size, const void* value)
{
    const cl_int status = REAL(clSetKernelExecInfo)(kernel, name, size, value);
    if (status == CL_SUCCESS && name == CL_KERNEL_EXEC_INFO_SVM_PTRS) {
        ifRecording([&](const spool::Spool&) {
            objects().kernels.change(kernel, [&](KernelState& state) { state.reachesSharedVirtualMemory = size > 0; });
        });
    }
    return status;
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

} // namespace ulpscope::recorder
