# cuferry_unit_test(NAME SOURCES file... LIBRARIES target...): a Catch2 program in the build's unit-tests/,
# where the test suite finds it.

if(CUFERRY_TESTS)
  find_package(Catch2 2 REQUIRED)
  add_library(catch_main STATIC test/unit/main.cpp)
  target_link_libraries(catch_main PUBLIC Catch2::Catch2)
  # Optimising tests costs more time than it saves.
  target_compile_options(catch_main PUBLIC -O0)
endif()

function(cuferry_unit_test name)
  if(NOT CUFERRY_TESTS)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${test_SOURCES})
  target_link_libraries(${name} PRIVATE catch_main ${test_LIBRARIES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/unit-tests")
endfunction()
