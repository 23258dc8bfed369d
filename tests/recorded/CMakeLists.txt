# Programs for the recorder to record. They stand for other people's, so no sanitizer is in them.
add_compile_options(-O0 -fno-sanitize=all)
add_link_options(-fno-sanitize=all)

add_executable(ulpscope-client client.cpp)
target_link_libraries(ulpscope-client PRIVATE OpenCL::OpenCL Threads::Threads ${CMAKE_DL_LIBS})
add_executable(ulpscope-opening-client client.cpp)
target_compile_definitions(ulpscope-opening-client PRIVATE OPENS_LOADER)
target_include_directories(ulpscope-opening-client PRIVATE ${OpenCL_INCLUDE_DIRS})
target_link_libraries(ulpscope-opening-client PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

add_library(ulpscope_mock_cuda SHARED mock_cuda.cpp)
set_target_properties(ulpscope_mock_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
add_executable(ulpscope-cuda-client cuda_client.cpp)
target_link_libraries(ulpscope-cuda-client PRIVATE ulpscope_mock_cuda ${CMAKE_DL_LIBS})

add_custom_target(recorded_programs DEPENDS ulpscope-client ulpscope-opening-client ulpscope-cuda-client)
