# find_package(CUDA): CMake's own module, pointed at this toolkit, and kept working where policy CMP0146 removes it.

# This file is reached as TOOLKIT/share/cuferry/cmake-modules/FindCUDA.cmake.
get_filename_component(_cuferry_toolkit "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
# Once CUDA is a language, the module takes that compiler's toolkit.
if(NOT CUDA_TOOLKIT_ROOT_DIR AND NOT CMAKE_CUDA_COMPILER_LOADED AND EXISTS "${_cuferry_toolkit}/toolkit.json")
  set(CUDA_TOOLKIT_ROOT_DIR "${_cuferry_toolkit}" CACHE PATH "Toolkit location." FORCE)
endif()
# Projects link CUDA_nppc_LIBRARY and its kin without a test, so this module gets the placeholders of absent libraries.
set(_cuferry_library_path "${CMAKE_SYSTEM_LIBRARY_PATH}")
set(_cuferry_placeholders "${_cuferry_toolkit}/lib64/nvidia/current")
unset(_cuferry_toolkit)
include("${CMAKE_CURRENT_LIST_DIR}/ToolkitSearch.cmake")
set(_cuferry_ignored "${CMAKE_SYSTEM_IGNORE_PATH}")
list(REMOVE_ITEM CMAKE_SYSTEM_IGNORE_PATH "${_cuferry_placeholders}")
list(APPEND CMAKE_SYSTEM_LIBRARY_PATH "${_cuferry_placeholders}")

# A project's own copy of the module comes before CMake's, as it would without this shim.
set(_cuferry_module_path "${CMAKE_MODULE_PATH}")
list(REMOVE_ITEM CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
foreach(_cuferry_folder IN LISTS CMAKE_MODULE_PATH ITEMS "${CMAKE_ROOT}/Modules")
  set(_cuferry_module "${_cuferry_folder}/FindCUDA.cmake")
  if(EXISTS "${_cuferry_module}")
    break()
  endif()
endforeach()

cmake_policy(PUSH)
if(POLICY CMP0146)
  cmake_policy(SET CMP0146 OLD)
endif()
include("${_cuferry_module}")
cmake_policy(POP)
set(CMAKE_MODULE_PATH "${_cuferry_module_path}")
set(CMAKE_SYSTEM_IGNORE_PATH "${_cuferry_ignored}")
set(CMAKE_SYSTEM_LIBRARY_PATH "${_cuferry_library_path}")

include("${CMAKE_CURRENT_LIST_DIR}/TianshuVariables.cmake")

# The module knows no CMAKE_CUDA_ARCHITECTURES, which is where projects for other vendors name their GPU.
# The first definition of a command stays reachable under its name with an underscore.
if(COMMAND cuda_wrap_srcs)
  macro(cuda_wrap_srcs)
    set(_cuferry_flags "${CUDA_NVCC_FLAGS}")
    set(_cuferry_names "${CMAKE_CUDA_ARCHITECTURES}")
    list(FILTER _cuferry_names INCLUDE REGEX "^[a-z_]+[0-9]")
    foreach(_cuferry_name IN LISTS _cuferry_names)
      string(REGEX REPLACE "-(real|virtual)$" "" _cuferry_name "${_cuferry_name}")
      list(APPEND CUDA_NVCC_FLAGS "-gencode=arch=${_cuferry_name},code=${_cuferry_name}")
    endforeach()
    _cuda_wrap_srcs(${ARGV})
    set(CUDA_NVCC_FLAGS "${_cuferry_flags}")
  endmacro()
endif()
