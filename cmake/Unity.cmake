# With CMAKE_UNITY_BUILD, the sources of each folder are compiled as one, which halves a fresh build. Unlike CMake's
# batches, these groups do not shift when a file is added. The price: names local to a file must be unique in its folder.
function(ulpscope_group_by_folder target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(GET folder FILENAME folder)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
    endforeach()
endfunction()
