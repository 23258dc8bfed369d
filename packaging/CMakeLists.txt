# All that is installed beside the programs and the examples. Every destination is relative, so any prefix will do.
set(ULPSCOPE_RELEASE_DATE 2026-12-26)

set(programs ulpscope-cli)
if(ULPSCOPE_WINDOW)
    list(APPEND programs ulpscope)
endif()
# Libraries outside the system's folders, such as a Qt of one's own, must still be found once installed.
set_target_properties(${programs} ulpscope-worker ulpscope-compiler PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(FILES ../README.md ../CHANGELOG.md ../LICENSE TYPE DOC)
install(DIRECTORY ../docs TYPE DOC)
# The documentation links to these tables.
install(DIRECTORY ../resources/catalogue DESTINATION ${CMAKE_INSTALL_DOCDIR}/resources)

# Making the manual pages and completions runs the programs.
if(NOT CMAKE_CROSSCOMPILING)
    find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
    set(share ${PROJECT_BINARY_DIR}/share)
    file(GLOB_RECURSE generator CONFIGURE_DEPENDS help/*)
    list(TRANSFORM programs REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE program_files)
    add_custom_command(OUTPUT ${share}/man/man1/ulpscope-cli.1
        COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/help/generate.py
            --version ${PROJECT_VERSION} --date ${ULPSCOPE_RELEASE_DATE} --out ${share} ${program_files}
        DEPENDS ${programs} ${generator}
        COMMENT "Making manual pages and completions"
        VERBATIM)
    add_custom_target(manual_pages ALL DEPENDS ${share}/man/man1/ulpscope-cli.1)
    add_dependencies(programs manual_pages)
    install(DIRECTORY ${share}/man/ TYPE MAN)
    install(DIRECTORY ${share}/bash-completion ${share}/zsh ${share}/fish TYPE DATA)
endif()

if(ULPSCOPE_WINDOW)
    configure_file(desktop/ulpscope.metainfo.xml local.ulpscope.ulpscope.metainfo.xml @ONLY)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/local.ulpscope.ulpscope.metainfo.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/metainfo)
    install(FILES desktop/ulpscope.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
    install(FILES desktop/ulpscope.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
    install(FILES ../resources/icons/ulpscope.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
    include(debian/Package.cmake)
endif()
