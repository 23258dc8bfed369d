# ulpscope_fuzzer(name LIBRARY) builds name_fuzzer.cpp. Outside the fuzz preset it is there only for clang-tidy.
function(ulpscope_fuzzer name library)
    if(ULPSCOPE_FUZZ)
        add_executable(fuzz_${name} ${name}_fuzzer.cpp)
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    else()
        add_library(fuzz_${name} OBJECT ${name}_fuzzer.cpp)
    endif()
    target_link_libraries(fuzz_${name} PRIVATE ${library})
endfunction()

ulpscope_fuzzer(data_file ulpscope_kinds)
ulpscope_fuzzer(formula ulpscope_formula)
