# What the build needs from outside. scripts/setup installs all of it.

# A compiler from a conda environment has a C library of its own, so the headers beside it come before the system's.
get_filename_component(compiler_prefix "${CMAKE_CXX_COMPILER}/../.." ABSOLUTE)
list(APPEND CMAKE_PREFIX_PATH "${compiler_prefix}")

find_package(Threads REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)

# CMake is dropping FindBoost, and conda-forge's headers come without Boost's own package.
find_path(CUFERRY_BOOST_INCLUDE boost/process.hpp
  DOC "The include folder of Boost 1.78 or later" REQUIRED)
add_library(cuferry::boost INTERFACE IMPORTED)
target_include_directories(cuferry::boost SYSTEM INTERFACE "${CUFERRY_BOOST_INCLUDE}")

# Its header alone is used, so the driver loads no library for it.
find_path(CUFERRY_XXHASH_INCLUDE xxhash.h DOC "The include folder of xxHash 0.8 or later" REQUIRED)

# LLVM's own CMake package insists on every optional library and tool that LLVM was built with; llvm-config does not.
option(CUFERRY_USE_LLVM "Build the parts that need LLVM 22, if it is found" ON)
find_program(CUFERRY_LLVM_CONFIG NAMES llvm-config-22 llvm-config)
execute_process(COMMAND "${CUFERRY_LLVM_CONFIG}" --version OUTPUT_VARIABLE llvm_version ERROR_QUIET)
if(NOT CUFERRY_USE_LLVM OR NOT llvm_version MATCHES "^22\\.")
  message(STATUS "Building without LLVM 22: the vendors' targets only, with no source rewrite and no `cuferry check`. "
    "For the rest, run scripts/setup or set CUFERRY_LLVM_CONFIG.")
  # The next run looks again.
  unset(CUFERRY_LLVM_CONFIG CACHE)
  set(CUFERRY_WITH_LLVM OFF)
  return()
endif()
set(CUFERRY_WITH_LLVM ON)
foreach(item bindir includedir libdir)
  execute_process(COMMAND "${CUFERRY_LLVM_CONFIG}" --${item} OUTPUT_VARIABLE CUFERRY_LLVM_${item}
    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
find_program(CUFERRY_CLANG clang++ PATHS "${CUFERRY_LLVM_bindir}" NO_DEFAULT_PATH REQUIRED)
find_library(CUFERRY_LLVM_LIBRARY NAMES LLVM-22 LLVM PATHS "${CUFERRY_LLVM_libdir}" NO_DEFAULT_PATH REQUIRED)
find_library(CUFERRY_CLANG_LIBRARY clang-cpp PATHS "${CUFERRY_LLVM_libdir}" NO_DEFAULT_PATH REQUIRED)

add_library(cuferry::llvm INTERFACE IMPORTED)
target_include_directories(cuferry::llvm SYSTEM INTERFACE "${CUFERRY_LLVM_includedir}")
target_link_libraries(cuferry::llvm INTERFACE "${CUFERRY_LLVM_LIBRARY}")
add_library(cuferry::clang INTERFACE IMPORTED)
target_link_libraries(cuferry::clang INTERFACE "${CUFERRY_CLANG_LIBRARY}" cuferry::llvm)
