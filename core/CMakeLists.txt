# A library for each folder, from the sources in it. Each may use only those listed before it, in the order of
# docs/architecture.md. The test architecture/layers holds the includes to that.
function(ulpscope_library folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
    add_library(ulpscope_${folder} STATIC ${sources})
    target_link_libraries(ulpscope_${folder} ${ARGN})
    ulpscope_group_by_folder(ulpscope_${folder})
    # A file that is compiled or linted alone spends half its time in these.
    if(NOT CMAKE_UNITY_BUILD)
        target_precompile_headers(ulpscope_${folder} PRIVATE <algorithm> <filesystem> <fmt/core.h> <functional> <map>
            <ranges> <set> <stop_token>)
    endif()
endfunction()

ulpscope_library(platform PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
ulpscope_library(base PUBLIC fmt::fmt Threads::Threads PRIVATE Boost::headers)
ulpscope_library(number PUBLIC ulpscope_base PkgConfig::MPFR)
ulpscope_library(data PUBLIC ulpscope_number PRIVATE Boost::headers ICU::uc libcsv)
ulpscope_library(formula PUBLIC ulpscope_number)
ulpscope_library(reference PUBLIC ulpscope_formula)
ulpscope_library(spec PUBLIC ulpscope_reference)
ulpscope_library(probe PUBLIC ulpscope_formula)

# The worker must pull in no shared C++ library: Intel's runtime needs a newer libstdc++ than Debian's.
# So it does not link base, and takes only the header of its stopwatch.
add_library(ulpscope_protocol STATIC worker/protocol.cpp)
target_link_libraries(ulpscope_protocol PUBLIC ulpscope_platform PRIVATE nlohmann_json::nlohmann_json)
add_library(ulpscope_worker STATIC worker/opencl_service.cpp worker/opencl_image_names.cpp worker/cuda_service.cpp
    worker/cuda_libraries.cpp)
target_link_libraries(ulpscope_worker PUBLIC ulpscope_protocol Threads::Threads PRIVATE OpenCL::OpenCL)

ulpscope_library(driver PUBLIC ulpscope_spec ulpscope_protocol ulpscope_platform)
ulpscope_library(backend PUBLIC ulpscope_driver ulpscope_probe)
ulpscope_library(measure PUBLIC ulpscope_backend PRIVATE PkgConfig::XXHASH)
ulpscope_library(sweep PUBLIC ulpscope_measure)
ulpscope_library(run PUBLIC ulpscope_measure
    PRIVATE SQLiteCpp SQLite::SQLite3 nlohmann_json::nlohmann_json PkgConfig::ZSTD PkgConfig::XXHASH)
ulpscope_library(diagnosis PUBLIC ulpscope_run)
ulpscope_library(runner PUBLIC ulpscope_diagnosis ulpscope_sweep ulpscope_data)
ulpscope_library(advice PUBLIC ulpscope_diagnosis ulpscope_runner)
ulpscope_library(report PUBLIC ulpscope_diagnosis ulpscope_runner PRIVATE Boost::headers nlohmann_json::nlohmann_json)
ulpscope_library(history PUBLIC ulpscope_report PRIVATE nlohmann_json::nlohmann_json)
ulpscope_library(analysis PUBLIC ulpscope_report)

file(GLOB_RECURSE embedded CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/catalogue/*
    ${PROJECT_SOURCE_DIR}/resources/report/* ${PROJECT_SOURCE_DIR}/kernels/*)
ulpscope_embed(ulpscope_base ${embedded})
set_source_files_properties(base/resources.cpp PROPERTIES COMPILE_DEFINITIONS ULPSCOPE_VERSION="${PROJECT_VERSION}")

# The screen's inner loops. Without traps to preserve, the compiler may compute both sides of a choice, in vectors.
set_source_files_properties(reference/estimator.cpp sweep/block_loops.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math"
    SKIP_PRECOMPILE_HEADERS ON)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    foreach(instructions avx2 avx512f)
        add_library(ulpscope_sleef_${instructions} STATIC reference/x86/sleef_functions.cpp)
        target_compile_options(ulpscope_sleef_${instructions} PRIVATE -m${instructions} -mfma -Wno-ignored-qualifiers)
        target_link_libraries(ulpscope_sleef_${instructions} PRIVATE PkgConfig::SLEEF)
        target_link_libraries(ulpscope_reference PRIVATE ulpscope_sleef_${instructions})
    endforeach()
endif()
