# A target for each fuzz_*.c. With THRONG_FUZZ, which scripts/fuzz sets, libFuzzer drives it;
# otherwise it is a test that replays its seeds.
option(THRONG_FUZZ "Link the fuzz targets with libFuzzer, which needs clang" OFF)

find_package(ZLIB REQUIRED)

add_library(throng_fuzz_support STATIC trial.c)
target_include_directories(throng_fuzz_support PUBLIC ..)
target_compile_definitions(throng_fuzz_support PUBLIC FUZZ_SEEDS="${CMAKE_CURRENT_SOURCE_DIR}/seeds")
target_link_libraries(throng_fuzz_support PUBLIC throng_scenario throng_exact_floats m)
if(THRONG_FUZZ)
    target_link_options(throng_fuzz_support INTERFACE -fsanitize=fuzzer)
    # No trial runs these kernels, and instrumenting them would take most of the build's time.
    if(TARGET throng_avx512)
        target_compile_options(throng_avx512 PRIVATE -fno-sanitize=all -O0 -g0)
    endif()
else()
    target_sources(throng_fuzz_support PRIVATE replay.c)
endif()

file(GLOB files CONFIGURE_DEPENDS fuzz_*.c)
foreach(file ${files})
    string(REGEX REPLACE ".*/fuzz_(.*)\\.c$" "\\1" name ${file})
    add_executable(fuzz_${name} ${file})
    set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(fuzz_${name} PRIVATE throng_fuzz_support)
    if(NOT THRONG_FUZZ)
        add_test(NAME fuzz/${name} COMMAND fuzz_${name} ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name})
        set_tests_properties(fuzz/${name} PROPERTIES TIMEOUT 300)
    endif()
endforeach()

target_link_libraries(fuzz_png PRIVATE ZLIB::ZLIB)
target_link_libraries(fuzz_json PRIVATE throng_harness)
target_link_options(fuzz_json PRIVATE LINKER:--wrap=fail,--wrap=allocate_or_fail)
