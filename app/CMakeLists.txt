add_executable(ulpscope-worker worker_main.cpp)
target_link_libraries(ulpscope-worker PRIVATE ulpscope_worker)
target_link_options(ulpscope-worker PRIVATE -static-libstdc++ -static-libgcc)
# A sanitizer's own functions must stay visible to the driver.
if(NOT ULPSCOPE_SANITIZERS)
    target_link_options(ulpscope-worker PRIVATE -Wl,--exclude-libs,ALL)
endif()

add_executable(ulpscope-compiler compiler_main.cpp)
target_link_libraries(ulpscope-compiler PRIVATE ulpscope_lowering ulpscope_decoder)

# It needs no library but the C library, and exports nothing but its hooks.
set(recorder_exports ${PROJECT_SOURCE_DIR}/core/recording/recorder/exports.map)
add_library(ulpscope-recorder MODULE $<TARGET_OBJECTS:ulpscope_recorder> $<TARGET_OBJECTS:ulpscope_spool>)
target_link_libraries(ulpscope-recorder PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(ulpscope-recorder PRIVATE -fno-sanitize=all -static-libstdc++ -static-libgcc
    LINKER:--version-script=${recorder_exports},--no-undefined,--gc-sections)
set_target_properties(ulpscope-recorder PROPERTIES LINKER_LANGUAGE CXX LINK_DEPENDS ${recorder_exports}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/ulpscope)
cmake_path(SET recorder_folder NORMALIZE ${CMAKE_INSTALL_BINDIR}/../lib/ulpscope)
install(TARGETS ulpscope-recorder DESTINATION ${recorder_folder})

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(ulpscope-cli ${cli_sources})
target_link_libraries(ulpscope-cli PRIVATE ulpscope_report CLI11::CLI11)
set_target_properties(ulpscope-cli PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
add_dependencies(ulpscope-cli ulpscope-worker ulpscope-compiler ulpscope-recorder)

install(TARGETS ulpscope-cli ulpscope-worker ulpscope-compiler)

add_custom_target(programs DEPENDS ulpscope-cli)

if(ULPSCOPE_WINDOW)
    add_executable(ulpscope window_main.cpp export_command.cpp launch_export.cpp)
    target_link_libraries(ulpscope PRIVATE ulpscope_window CLI11::CLI11)
    add_dependencies(ulpscope ulpscope-worker ulpscope-compiler ulpscope-recorder)
    add_dependencies(programs ulpscope)
    install(TARGETS ulpscope)
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/resources/examples DESTINATION ${CMAKE_INSTALL_DATADIR}/ulpscope
        FILES_MATCHING PATTERN "*.ulprun" PATTERN kernels EXCLUDE)
endif()
