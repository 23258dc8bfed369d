#pragma once

#include "core/recording/spool/spool.h"

namespace ulpscope::recorder {

/// Laid out as the start of CUlaunchConfig.
struct CudaGeometry {
    std::array<unsigned, 3> grid;
    std::array<unsigned, 3> block;
    unsigned sharedBytes;
    void* stream;
};

struct CudaLaunch {
    void* function;
    const char* symbol;
    ContentHash program;
    CudaGeometry geometry;
    void** parameters;
    void** extra;
};

/// Called on the launching thread, just before and just after the driver takes a launch.
void beforeCudaLaunch(const spool::Spool& spool, const CudaLaunch& launch);
void afterCudaLaunch(int status);

} // namespace ulpscope::recorder
