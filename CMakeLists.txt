cmake_minimum_required(VERSION 3.20)
project(cuferry VERSION 0.1.0 LANGUAGES C CXX)

if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|aarch64)$")
  message(FATAL_ERROR "cuferry runs on x86-64 and 64-bit Arm, and not on '${CMAKE_SYSTEM_PROCESSOR}'.")
endif()
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# -O3 makes the build slower and the tools no faster: their time is spent in LLVM.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The headers of LLVM, Boost, nlohmann_json and the C++ library take far longer to compile than our files do, so the
# larger targets are unity builds.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 14)
option(CUFERRY_TESTS "Build the unit tests (needs Catch2), and let ctest run the suite" OFF)

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
include_directories("${PROJECT_SOURCE_DIR}")

include(cmake/Layout.cmake)
include(cmake/Dependencies.cmake)
include(cmake/UnitTests.cmake)
include(cmake/Cccl.cmake)

add_subdirectory(driver)
if(CUFERRY_WITH_LLVM)
  foreach(part openmp coverage passes dialect tuning lowering overlay check)
    add_subdirectory(${part})
  endforeach()
  add_dependencies(toolkits dialect_configuration)
endif()
add_subdirectory(api)
add_subdirectory(runtime)
add_subdirectory(vendors)
if(CUFERRY_TESTS)
  add_subdirectory(test)
endif()

include(cmake/Package.cmake)
