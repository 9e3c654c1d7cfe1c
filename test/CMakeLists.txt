# For ctest, each folder of pytest's files is a test. It takes every core, and lists what it skipped.

# Debian's pytest belongs to Debian's Python, whichever comes first in PATH.
find_program(CUFERRY_PYTHON python3 HINTS /usr/bin REQUIRED)
file(GLOB files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */test_*.py)
list(TRANSFORM files REPLACE "/.*" "" OUTPUT_VARIABLE parts)
list(REMOVE_DUPLICATES parts)
foreach(part IN LISTS parts)
  add_test(NAME ${part} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    COMMAND "${CUFERRY_PYTHON}" -m pytest -q --numprocesses auto --dist loadgroup test/${part})
  set_tests_properties(${part} PROPERTIES ENVIRONMENT "CUFERRY_BUILD=${PROJECT_BINARY_DIR}" RUN_SERIAL ON TIMEOUT 3600)
endforeach()

add_subdirectory(fuzz)
