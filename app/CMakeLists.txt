add_executable(ulpscope-worker worker_main.cpp)
target_link_libraries(ulpscope-worker PRIVATE ulpscope_worker)
target_link_options(ulpscope-worker PRIVATE -static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL)

add_executable(ulpscope-cli cli/main.cpp cli/commands.cpp cli/terminal.cpp)
target_link_libraries(ulpscope-cli PRIVATE ulpscope_report CLI11::CLI11)
add_dependencies(ulpscope-cli ulpscope-worker)

install(TARGETS ulpscope-cli ulpscope-worker)

add_custom_target(programs DEPENDS ulpscope-cli)
