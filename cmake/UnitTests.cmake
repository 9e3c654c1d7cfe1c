# cuferry_unit_test(NAME FOLDER folder LIBRARIES target...): a Catch2 program of the files in that folder of test/unit.
# It goes to the build's unit-tests/, where pytest finds it too.

if(CUFERRY_TESTS)
  enable_testing()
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
  cmake_parse_arguments(PARSE_ARGV 1 test "" "FOLDER" "LIBRARIES")
  file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/test/unit/${test_FOLDER}/*.cpp")
  add_executable(${name} ${sources})
  target_compile_definitions(${name} PRIVATE CUFERRY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE catch_main ${test_LIBRARIES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/unit-tests")
  add_test(NAME unit/${test_FOLDER} COMMAND ${name})
endfunction()
