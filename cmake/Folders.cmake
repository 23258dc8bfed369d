# ulpscope_folder(part/name [USES name...] [PUBLIC library...] [PRIVATE library...]) makes the library ulpscope_<name>
# from the sources of one folder and its subfolders. It may include headers of the folders that it USES, and of those
# that they use. The test architecture/layers holds it to that.
function(ulpscope_folder path)
    cmake_parse_arguments(PARSE_ARGV 1 folder "" "" "USES;PUBLIC;PRIVATE;EXCEPT")
    cmake_path(GET path FILENAME name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${path}/*.cpp ${path}/*.h)
    list(REMOVE_ITEM sources "" ${folder_EXCEPT})
    add_library(ulpscope_${name} STATIC ${sources})
    # With CMAKE_UNITY_BUILD a folder is compiled as one unit, which halves a fresh build. The price: a name that is
    # local to a file must be unique in its folder.
    set_target_properties(ulpscope_${name} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

    file(RELATIVE_PATH location ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${path})
    list(JOIN folder_USES " " used)
    set_property(GLOBAL APPEND_STRING PROPERTY ULPSCOPE_LAYERS "${location} ${used}\n")
    list(TRANSFORM folder_USES PREPEND ulpscope_)
    target_link_libraries(ulpscope_${name} PUBLIC ${folder_USES} ${folder_PUBLIC} PRIVATE ${folder_PRIVATE})
endfunction()
