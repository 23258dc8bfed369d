cmake_minimum_required(VERSION 3.25)
project(ulpscope VERSION 0.1.0 LANGUAGES C CXX)

option(ULPSCOPE_WINDOW "Build the window; without it only the command line is built" ON)
option(ULPSCOPE_TESTS "Build the tests and benchmarks" ON)
option(ULPSCOPE_FUZZ "Link the fuzzers; the fuzz preset has the flags that they need" OFF)
set(ULPSCOPE_SANITIZERS "" CACHE STRING "What to give -fsanitize=; the address and thread presets set it")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# A fused multiply-add in our own arithmetic would change inputs and references from one machine to the next.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wshadow -Wfloat-conversion -Wno-missing-field-initializers)
if(ULPSCOPE_SANITIZERS)
    add_compile_options(-fsanitize=${ULPSCOPE_SANITIZERS} -fno-sanitize-recover=all)
    add_link_options(-fsanitize=${ULPSCOPE_SANITIZERS})
endif()
include_directories(${PROJECT_SOURCE_DIR})

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)
include(cmake/Folders.cmake)

# What must exist before clang-tidy can read the code.
add_custom_target(generated_sources)
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)
# Qt 6.4's moc cannot parse GCC's <concepts>, so it is told that it has already seen it.
set(CMAKE_AUTOMOC_MOC_OPTIONS -D_GLIBCXX_CONCEPTS)

add_subdirectory(core)
if(ULPSCOPE_WINDOW)
    add_subdirectory(ui)
endif()
add_subdirectory(app)
add_subdirectory(packaging)
if(ULPSCOPE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(ULPSCOPE_TESTS OR ULPSCOPE_FUZZ)
    add_subdirectory(tests/fuzz EXCLUDE_FROM_ALL)
endif()
