# libthrong-scenario: files in and out, and the generators.

include(dependencies.cmake)
if(throng_scenario_lacks AND THRONG_SCENARIO STREQUAL "AUTO")
    message(STATUS "libthrong-scenario is not built: ${throng_scenario_lacks}")
    return()
elseif(throng_scenario_lacks)
    message(FATAL_ERROR "libthrong-scenario cannot be built: ${throng_scenario_lacks}")
endif()

# Each kind adds its `sources`, and its `builtins` from data/scenarios.
set(sources build.c ini_file.c map_file.c number.c scenario.c settings.c suggest.c table.c
    table_header.c text.c input_file.c unreal.c write.c)
set(builtins "")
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
add_library(throng::scenario ALIAS throng_scenario)
set_target_properties(throng_scenario PROPERTIES OUTPUT_NAME throng-scenario EXPORT_NAME scenario)
target_include_directories(throng_scenario SYSTEM PRIVATE ${THRONG_INIH_INCLUDE_DIR} ${THRONG_CSV_INCLUDE_DIR})
target_link_libraries(throng_scenario
    PUBLIC throng_core
    PRIVATE "$<BUILD_INTERFACE:throng_exact_floats;${throng_scenario_libraries}>" m)
if(NOT top_level AND NOT THRONG_INSTALL)
    set_target_properties(throng_scenario PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
