# libthrong-scenario: files in and out, and the generators.

pkg_check_modules(INIH REQUIRED IMPORTED_TARGET inih)
find_library(CSV_LIBRARY csv REQUIRED)

# Each kind adds its `sources`, its `builtins` from data/scenarios, and its `libraries`.
set(sources build.c ini_file.c map_file.c number.c scenario.c settings.c suggest.c table.c
    table_header.c text.c input_file.c unreal.c write.c)
set(libraries PkgConfig::INIH ${CSV_LIBRARY} m)
include(crowd/files.cmake)
include(cars/files.cmake)
include(ghosts/files.cmake)
include(city/files.cmake)

set(entries "")
foreach(name ${builtins})
    throng_embed(text ${PROJECT_SOURCE_DIR}/data/scenarios/${name}.ini)
    string(APPEND entries "    {\"${name}\", ${text}},\n")
endforeach()
file(CONFIGURE OUTPUT builtin_scenarios.c @ONLY CONTENT
"#include \"scenario/scenario.h\"
const BuiltinScenario thr_builtin_scenarios[] = {
@entries@    {0, 0}};
")

add_library(throng_scenario STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/builtin_scenarios.c)
set_target_properties(throng_scenario PROPERTIES OUTPUT_NAME throng-scenario)
target_link_libraries(throng_scenario
    PUBLIC throng_core
    PRIVATE throng_exact_floats ${libraries})
