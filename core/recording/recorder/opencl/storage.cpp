#include "core/recording/recorder/opencl/storage.h"

#include <algorithm>
#include <cstring>
#include <tuple>

namespace ulpscope::recorder {
namespace {

template <typename Value>
Value memoryInfo(cl_mem memory, cl_mem_info name)
{
    return infoOf<Value>(REAL(clGetMemObjectInfo), memory, name);
}

Region imageRegion(cl_mem memory, cl_mem_object_type type)
{
    const auto number = [&](cl_image_info name) { return infoOf<std::size_t>(REAL(clGetImageInfo), memory, name); };
    const auto format = infoOf<cl_image_format>(REAL(clGetImageInfo), memory, CL_IMAGE_FORMAT);
    spool::Image image{format.image_channel_order, format.image_channel_data_type, {number(CL_IMAGE_WIDTH), 1, 1}};
    if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
        image.size[1] = number(CL_IMAGE_ARRAY_SIZE);
    } else if (type != CL_MEM_OBJECT_IMAGE1D && type != CL_MEM_OBJECT_IMAGE1D_BUFFER) {
        image.size[1] = number(CL_IMAGE_HEIGHT);
    }
    if (type == CL_MEM_OBJECT_IMAGE2D_ARRAY || type == CL_MEM_OBJECT_IMAGE3D) {
        image.size[2] = number(type == CL_MEM_OBJECT_IMAGE3D ? CL_IMAGE_DEPTH : CL_IMAGE_ARRAY_SIZE);
    }
    return {memory, 0, number(CL_IMAGE_ELEMENT_SIZE) * image.size[0] * image.size[1] * image.size[2], image};
}

/// An argument's memory, with a sub-buffer as a stretch of its parent.
struct Use {
    spool::Argument* argument;
    cl_mem own;
    Region region;
};

Use useOf(spool::Argument& argument, cl_mem memory)
{
    if (const auto type = memoryInfo<cl_mem_object_type>(memory, CL_MEM_TYPE); type != CL_MEM_OBJECT_BUFFER) {
        return {&argument, memory, imageRegion(memory, type)};
    }
    auto* parent = memoryInfo<cl_mem>(memory, CL_MEM_ASSOCIATED_MEMOBJECT);
    return {&argument,
            memory,
            {parent ? parent : memory, memoryInfo<std::size_t>(memory, CL_MEM_OFFSET),
             memoryInfo<std::size_t>(memory, CL_MEM_SIZE)}};
}

cl_event enqueueRead(cl_command_queue queue, const Region& region, void* target, std::span<const cl_event> after)
{
    const auto count = static_cast<cl_uint>(after.size());
    const cl_event* waits = after.empty() ? nullptr : after.data();
    const std::array<std::size_t, 3> origin{};
    std::array<std::size_t, 3> extent{};
    if (region.image) {
        std::ranges::copy(region.image->size, extent.begin());
    }
    cl_event event = nullptr;
    if ((memoryInfo<cl_mem_flags>(region.memory, CL_MEM_FLAGS) & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) ==
        0) {
        require(region.image ? REAL(clEnqueueReadImage)(queue, region.memory, CL_FALSE, origin.data(), extent.data(), 0,
                                                        0, target, count, waits, &event)
                             : REAL(clEnqueueReadBuffer)(queue, region.memory, CL_FALSE, region.offset, region.size,
                                                         target, count, waits, &event));
        return event;
    }
    // The host may not read it, so it is copied on the device first.
    cl_int status = CL_SUCCESS;
    cl_mem copy = REAL(clCreateBuffer)(memoryInfo<cl_context>(region.memory, CL_MEM_CONTEXT), CL_MEM_READ_WRITE,
                                       region.size, nullptr, &status);
    require(status);
    cl_event copied = nullptr;
    status = region.image ? REAL(clEnqueueCopyImageToBuffer)(queue, region.memory, copy, origin.data(), extent.data(),
                                                             0, count, waits, &copied)
                          : REAL(clEnqueueCopyBuffer)(queue, region.memory, copy, region.offset, 0, region.size, count,
                                                      waits, &copied);
    if (status == CL_SUCCESS) {
        status = REAL(clEnqueueReadBuffer)(queue, copy, CL_FALSE, 0, region.size, target, 1, &copied, &event);
        REAL(clReleaseEvent)(copied);
    }
    REAL(clReleaseMemObject)(copy);
    require(status);
    return event;
}

} // namespace

std::vector<Region> regionsOf(std::vector<spool::Argument>& arguments)
{
    std::vector<Use> uses;
    for (spool::Argument& argument : arguments) {
        if (void* handle = nullptr; argument.value.size() == sizeof handle) {
            std::memcpy(static_cast<void*>(&handle), argument.value.data(), sizeof handle);
            argument.sampler = objects().samplers.find(handle);
            if (cl_mem memory = objects().memory[handle]) {
                uses.push_back(useOf(argument, memory));
            }
        }
    }
    // By first use rather than by address, so that two recordings of a program number their storage alike.
    const std::vector<Use> unsorted = uses;
    std::ranges::stable_sort(uses, {}, [&](const Use& use) {
        return std::tuple(
            std::ranges::find(unsorted, use.region.memory, [](const Use& other) { return other.region.memory; }),
            use.region.offset);
    });

    std::vector<Region> regions;
    for (auto first = uses.begin(); first != uses.end();) {
        Region region = first->region;
        require(region.size > 0 ? CL_SUCCESS : CL_INVALID_MEM_OBJECT);
        auto next = first;
        for (; next != uses.end() && next->region.memory == region.memory &&
               next->region.offset < region.offset + region.size;
             ++next) {
            region.size = std::max(region.size, next->region.offset + next->region.size - region.offset);
            next->argument->pointers = {{0, {regions.size(), next->region.offset - region.offset, next->region.size}}};
            next->argument->image = region.image;
        }
        // Reading a parent is undefined while other parts of it are being written, so that is done only if need be.
        regions.push_back(region.size == first->region.size ? Region{first->own, 0, region.size, region.image}
                                                            : region);
        first = next;
    }
    return regions;
}

Readback::~Readback()
{
    std::ranges::for_each(m_events, REAL(clReleaseEvent));
}

void Readback::start(cl_command_queue queue, const std::vector<Region>& regions, std::span<const cl_event> after)
{
    m_events.reserve(regions.size());
    for (const Region& region : regions) {
        m_events.push_back(enqueueRead(queue, region, m_snapshots.emplace_back(region.size).data.get(), after));
        after = {&m_events.back(), 1};
    }
}

cl_int Readback::status() const
{
    cl_int worst = CL_COMPLETE;
    for (cl_event event : m_events) {
        const auto own = infoOf<cl_int>(REAL(clGetEventInfo), event, CL_EVENT_COMMAND_EXECUTION_STATUS);
        if (own > CL_COMPLETE) {
            return own;
        }
        worst = std::min(worst, own);
    }
    return worst;
}

} // namespace ulpscope::recorder
