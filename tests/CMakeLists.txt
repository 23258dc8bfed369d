set(test_seconds 600)
# Kernels are cached in the build folder, never in the user's.
set(test_environment "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache" QT_QPA_PLATFORM=offscreen RC_PARAMS=seed=1)
if(ULPSCOPE_SANITIZERS)
    set(test_seconds 3600)
    list(APPEND test_environment QTEST_FUNCTION_TIMEOUT=${test_seconds}000
        "TSAN_OPTIONS=suppressions='${CMAKE_CURRENT_SOURCE_DIR}/support/thread_sanitizer.supp'")
endif()

# ulpscope_test(folder/name LIBRARY...) builds folder/name_test.cpp as one QTest program.
function(ulpscope_test path)
    string(REPLACE "/" "_" target "test_${path}")
    add_executable(${target} ${path}_test.cpp)
    set_target_properties(${target} PROPERTIES AUTOMOC ON)
    target_link_libraries(${target} PRIVATE ulpscope_test_support ${ARGN})
    target_precompile_headers(${target} REUSE_FROM ulpscope_test_support)
    add_dependencies(${target} ulpscope-worker ulpscope_fault_driver)
    add_dependencies(generated_sources ${target}_autogen)
    add_test(NAME ${path} COMMAND ${target})
    set_tests_properties(${path} PROPERTIES TIMEOUT ${test_seconds} ENVIRONMENT "${test_environment}")
endfunction()

add_library(ulpscope_fault_driver MODULE fault_driver/fault_driver.cpp)

add_library(ulpscope_test_support STATIC support/drivers.cpp support/random_formula.cpp support/samples.cpp)
target_compile_definitions(ulpscope_test_support PUBLIC ULPSCOPE_FAULT_DRIVER="$<TARGET_FILE:ulpscope_fault_driver>")
target_link_libraries(ulpscope_test_support PUBLIC ulpscope_advice ulpscope_history Qt6::Test rapidcheck)
target_compile_definitions(ulpscope_test_support PUBLIC ULPSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_precompile_headers(ulpscope_test_support PRIVATE <QTest> <rapidcheck.h> <fmt/core.h>)
# Tests spend their time in the libraries and the drivers; optimising their own code would only lengthen the build.
target_compile_options(ulpscope_test_support PUBLIC -O0)

foreach(test number/scalar formula/parser reference/reference spec/judge probe/input_set driver/discovery backend/opencl
             runner/faults runner/grades runner/known_answers runner/exhaustive runner/conversions diagnosis/explain advice/advise
             run/run_file history/history app/cli)
    ulpscope_test(${test})
endforeach()
add_dependencies(test_app_cli ulpscope-cli)
target_link_libraries(test_run_run_file PRIVATE SQLiteCpp)
ulpscope_test(formula/pasted)
ulpscope_test(input_files/data_file ulpscope_data)

add_library(ulpscope_fake_cuda MODULE fault_driver/fake_cuda.cpp)
set_target_properties(ulpscope_fake_cuda PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY fake-cuda)
ulpscope_test(backend/cuda ulpscope_worker)
add_dependencies(test_backend_cuda ulpscope_fake_cuda)
foreach(version 12 13)
    add_library(ulpscope_fake_nvrtc${version} MODULE fault_driver/fake_nvrtc.cpp)
    target_compile_definitions(ulpscope_fake_nvrtc${version} PRIVATE MAJOR_VERSION=${version})
    set_target_properties(ulpscope_fake_nvrtc${version} PROPERTIES
        OUTPUT_NAME nvrtc SUFFIX .so.${version} LIBRARY_OUTPUT_DIRECTORY fake-cuda)
    add_dependencies(test_backend_cuda ulpscope_fake_nvrtc${version})
endforeach()

add_library(ulpscope_forking_driver MODULE driver/forking_driver.cpp)
ulpscope_test(driver/lifetime)
target_compile_definitions(test_driver_lifetime PRIVATE ULPSCOPE_FORKING_DRIVER="$<TARGET_FILE:ulpscope_forking_driver>")
add_dependencies(test_driver_lifetime ulpscope-cli ulpscope_forking_driver)

add_subdirectory(packaging)

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
add_test(NAME architecture/layers COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/architecture/layers_test.py)

add_executable(ulpscope-plain-loops EXCLUDE_FROM_ALL benchmarks/plain_loops.cpp)
target_link_libraries(ulpscope-plain-loops PRIVATE OpenCL::OpenCL Threads::Threads)
add_executable(ulpscope-many-cells EXCLUDE_FROM_ALL benchmarks/many_cells.cpp)
target_link_libraries(ulpscope-many-cells PRIVATE ulpscope_runner)
add_custom_target(benchmarks DEPENDS ulpscope-plain-loops ulpscope-many-cells)

if(ULPSCOPE_WINDOW)
    ulpscope_test(analysis/chart ulpscope_analysis)
    add_subdirectory(ui)
endif()
