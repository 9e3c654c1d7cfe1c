# The host pass links this bitcode into each CUDA file that is built for coverage, so its object needs g++'s libgcov alone.

set(bitcode "${PROJECT_BINARY_DIR}/${CUFERRY_PRIVATE_DIR}/coverage.bc")
add_custom_command(OUTPUT "${bitcode}" DEPENDS counters.cpp VERBATIM
  COMMAND "${CUFERRY_CLANG}" -std=c++20 -O2 -fPIC -fno-exceptions -emit-llvm
    -c "${CMAKE_CURRENT_SOURCE_DIR}/counters.cpp" -o "${bitcode}")
add_custom_target(coverage_bridge ALL DEPENDS "${bitcode}")
install(FILES "${bitcode}" DESTINATION ${CUFERRY_PRIVATE_DIR})

# Never built: it tells editors and clang-tidy how this file compiles.
add_library(coverage_sources OBJECT EXCLUDE_FROM_ALL counters.cpp)
