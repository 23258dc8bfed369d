add_library(ulpscope_window_support STATIC window_driver.cpp)
target_link_libraries(ulpscope_window_support PUBLIC ulpscope_ui Qt6::Test)
target_precompile_headers(ulpscope_window_support PRIVATE <QtWidgets> <QTest>)

function(ulpscope_window_program target source)
    add_executable(${target} ${source})
    target_link_libraries(${target} PRIVATE ulpscope_window_support)
    target_precompile_headers(${target} REUSE_FROM ulpscope_window_support)
    add_dependencies(${target} ulpscope)
endfunction()

foreach(name IN ITEMS daily_use example export formula measuring)
    ulpscope_window_program(test_ui_${name} ${name}_test.cpp)
    set_target_properties(test_ui_${name} PROPERTIES AUTOMOC ON)
    add_dependencies(generated_sources test_ui_${name}_autogen)
    add_test(NAME ui/${name} COMMAND test_ui_${name})
    set_tests_properties(ui/${name} PROPERTIES TIMEOUT ${test_seconds} ENVIRONMENT
        "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache;QT_QPA_PLATFORM=offscreen")
endforeach()

ulpscope_window_program(ulpscope-window-bench window_benchmark.cpp)
add_dependencies(benchmarks ulpscope-window-bench)
