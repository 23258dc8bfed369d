#pragma once

#include "core/recording/recorder/handle_table.h"
#include "core/recording/recorder/opencl/loader.h"
#include "core/recording/spool/records.h"

namespace ulpscope::recorder {

struct ProgramState {
    std::vector<spool::Blob> pieces;
    ContentHash built; ///< Its spool::Program; empty without source.
};

struct KernelState {
    std::string name;
    ContentHash program;
    std::vector<std::optional<spool::Argument>> arguments; ///< As far as they were set.
    std::vector<bool> isSharedVirtual;
    bool reachesSharedVirtualMemory = false; ///< Other than through an argument.
};

/// What the program has made, as far as a launch needs it.
struct OpenClObjects {
    HandleTable<ProgramState> programs;
    HandleTable<KernelState> kernels;
    HandleTable<cl_mem> memory; ///< Only living ones, since any argument's bytes are looked up here.
    HandleTable<SamplerBits> samplers;
    HandleTable<bool> unsetUserEvents;
    HandleTable<ContentHash> devices;
};

inline OpenClObjects& objects()
{
    static auto* const all = new OpenClObjects;
    return *all;
}

} // namespace ulpscope::recorder
