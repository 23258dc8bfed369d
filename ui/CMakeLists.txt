# The parts of the window, each after those that it uses. See docs/architecture.md.
find_library(QSCINTILLA_LIBRARY qscintilla2_qt6 REQUIRED)
set(CMAKE_AUTOMOC ON)

ulpscope_folder(widgets USES document summary PUBLIC Qt6::Widgets)
ulpscope_folder(state USES widgets report)
ulpscope_folder(plot USES state PRIVATE Qt6::Charts)
ulpscope_folder(export USES plot PRIVATE Qt6::Svg)
ulpscope_folder(code USES state PRIVATE ${QSCINTILLA_LIBRARY})
ulpscope_folder(functions USES code export)
ulpscope_folder(inspector USES functions)
ulpscope_folder(kernel USES functions)
ulpscope_folder(recording USES state)
ulpscope_folder(home USES state)
ulpscope_folder(window USES home inspector kernel recording)

target_precompile_headers(ulpscope_widgets PRIVATE <QtWidgets> <filesystem> <ranges> <stop_token>)
target_precompile_headers(ulpscope_state PRIVATE <QtWidgets> <filesystem> <ranges> <stop_token>)
foreach(folder code functions inspector kernel recording home window)
    target_precompile_headers(ulpscope_${folder} REUSE_FROM ulpscope_state)
endforeach()
foreach(folder widgets state plot export code functions inspector kernel recording home window)
    add_dependencies(generated_sources ulpscope_${folder}_autogen)
endforeach()

qt_add_resources(ulpscope_window icons PREFIX / BASE ../resources FILES ../resources/icons/ulpscope.svg)

# The examples lie at the same place beside the programs, whether those are installed or only built.
file(RELATIVE_PATH examples ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/ulpscope/examples)
set_source_files_properties(widgets/places.cpp PROPERTIES COMPILE_DEFINITIONS ULPSCOPE_EXAMPLES="${examples}")
cmake_path(ABSOLUTE_PATH examples BASE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} NORMALIZE)
cmake_path(GET examples PARENT_PATH data_folder)
file(MAKE_DIRECTORY ${data_folder})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/resources/examples ${examples} SYMBOLIC)
