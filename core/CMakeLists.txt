# A library for each folder, from the sources in it. Each may use only those listed before it.
function(ulpscope_library folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
    add_library(ulpscope_${folder} STATIC ${sources})
    target_link_libraries(ulpscope_${folder} ${ARGN})
endfunction()

# The worker must pull in no shared C++ library: Intel's runtime needs a newer libstdc++ than Debian's.
add_library(ulpscope_protocol STATIC worker/protocol.cpp worker/shared_memory.cpp)
target_link_libraries(ulpscope_protocol PRIVATE nlohmann_json::nlohmann_json)
add_library(ulpscope_worker STATIC worker/opencl_service.cpp)
target_link_libraries(ulpscope_worker PUBLIC ulpscope_protocol Threads::Threads PRIVATE OpenCL::OpenCL)

ulpscope_library(base PUBLIC fmt::fmt Threads::Threads PRIVATE Boost::headers)
ulpscope_library(number PUBLIC ulpscope_base PkgConfig::MPFR)
ulpscope_library(formula PUBLIC ulpscope_number)
ulpscope_library(reference PUBLIC ulpscope_formula)
ulpscope_library(spec PUBLIC ulpscope_reference)
ulpscope_library(probe PUBLIC ulpscope_formula)
ulpscope_library(driver PUBLIC ulpscope_spec ulpscope_protocol)
ulpscope_library(backend PUBLIC ulpscope_driver ulpscope_probe)
ulpscope_library(measure PUBLIC ulpscope_backend PRIVATE PkgConfig::XXHASH)
ulpscope_library(run PUBLIC ulpscope_measure PRIVATE SQLiteCpp nlohmann_json::nlohmann_json PkgConfig::ZSTD PkgConfig::XXHASH)
ulpscope_library(runner PUBLIC ulpscope_run)
ulpscope_library(report PUBLIC ulpscope_runner PRIVATE nlohmann_json::nlohmann_json)

file(GLOB embedded CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/catalogue/* ${PROJECT_SOURCE_DIR}/kernels/*)
ulpscope_embed(ulpscope_base ${embedded})
set_source_files_properties(base/resources.cpp PROPERTIES COMPILE_DEFINITIONS ULPSCOPE_VERSION="${PROJECT_VERSION}")
