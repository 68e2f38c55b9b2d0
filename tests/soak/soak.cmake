# The checker of long runs, which scripts/soak and cli/soak.bats run, and its own tests.

add_library(throng_watch STATIC soak/ground.c soak/watch.c)
target_include_directories(throng_watch PUBLIC .)
target_link_libraries(throng_watch PUBLIC throng_scenario m)

add_executable(throng-soak soak/main.c)
set_target_properties(throng-soak PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(throng-soak PRIVATE throng_watch)

throng_add_unit_tests(soak throng_watch)
