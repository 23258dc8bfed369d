file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(ulpscope_ui STATIC ${sources})
ulpscope_group_by_folder(ulpscope_ui)
set_target_properties(ulpscope_ui PROPERTIES AUTOMOC ON)
target_link_libraries(ulpscope_ui PUBLIC ulpscope_analysis ulpscope_advice ulpscope_history Qt6::Widgets PRIVATE Qt6::Charts Qt6::Svg)
target_compile_definitions(ulpscope_ui PUBLIC QT_NO_KEYWORDS)
target_precompile_headers(ulpscope_ui PRIVATE <QtWidgets> <filesystem> <ranges> <stop_token>)
add_dependencies(generated_sources ulpscope_ui_autogen)

qt_add_resources(ulpscope_ui icons PREFIX / BASE ../resources FILES ../resources/icons/ulpscope.svg)

# The examples lie at the same place beside the programs, whether those are installed or only built.
file(RELATIVE_PATH examples ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/ulpscope/examples)
set_source_files_properties(support/places.cpp PROPERTIES COMPILE_DEFINITIONS ULPSCOPE_EXAMPLES="${examples}")
cmake_path(ABSOLUTE_PATH examples BASE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} NORMALIZE)
cmake_path(GET examples PARENT_PATH data_folder)
file(MAKE_DIRECTORY ${data_folder})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/resources/examples ${examples} SYMBOLIC)
