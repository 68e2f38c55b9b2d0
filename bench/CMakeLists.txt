# The programs. They see the libraries through the public headers alone.

pkg_check_modules(HWLOC REQUIRED IMPORTED_TARGET hwloc)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
find_package(benchmark REQUIRED)

throng_embed(checksums ${PROJECT_SOURCE_DIR}/data/checksums.txt)
file(CONFIGURE OUTPUT builtin_checksums.c @ONLY CONTENT "const char builtin_checksums[] = @checksums@;\n")

add_library(throng_harness STATIC
    cli/options.c
    machine/allocator.c machine/machine.c machine/quota.c
    measure/host.c measure/references.c measure/result.c measure/statistics.c
    report/exit.c report/json.c report/output_file.c report/progress.c report/tables.c
    ${CMAKE_CURRENT_BINARY_DIR}/builtin_checksums.c)
target_include_directories(throng_harness PUBLIC .)
target_compile_definitions(throng_harness PUBLIC
    THRONG_VERSION="${PROJECT_VERSION}"
    THRONG_BUILD_TYPE="$<CONFIG>$<$<BOOL:${THRONG_SANITIZE}>:-sanitized>"
    THRONG_COMPILER="${CMAKE_C_COMPILER_ID}-${CMAKE_C_COMPILER_VERSION}")
target_link_libraries(throng_harness PUBLIC
    throng_scenario PkgConfig::HWLOC PkgConfig::JANSSON OpenMP::OpenMP_C m)

if(NOT THRONG_SANITIZE)
    pkg_check_modules(JEMALLOC REQUIRED IMPORTED_TARGET jemalloc)
    target_compile_definitions(throng_harness PRIVATE THRONG_JEMALLOC)
    target_link_libraries(throng_harness PUBLIC PkgConfig::JEMALLOC)
endif()

add_executable(throng
    cli/bench.c cli/benchmark_flags.c cli/list.c cli/main.c cli/run.c cli/topo.c
    measure/gbench.cpp measure/suite.c)
target_link_libraries(throng PRIVATE throng_harness benchmark::benchmark)

include(pages/files.cmake)
add_subdirectory(peers)
