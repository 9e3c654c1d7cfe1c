# enable_language(CUDA) loads this in place of CMake's own. That one refuses a CMAKE_CUDA_ARCHITECTURES such as
# gfx906 or iv11, but only while it identifies the compiler; afterwards any name reaches nvcc, which judges it.

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT "$ENV{CUDAARCHS}" STREQUAL "")
  set(CMAKE_CUDA_ARCHITECTURES "$ENV{CUDAARCHS}" CACHE STRING "CUDA architectures")
endif()
if(";${CMAKE_CUDA_ARCHITECTURES}" MATCHES ";[a-z_]+[0-9]")
  set(_cuferry_architectures "${CMAKE_CUDA_ARCHITECTURES}")
  set(CMAKE_CUDA_ARCHITECTURES OFF)
endif()

include("${CMAKE_ROOT}/Modules/CMakeDetermineCUDACompiler.cmake")

if(DEFINED _cuferry_architectures)
  unset(CMAKE_CUDA_ARCHITECTURES)
  # A value from the cache shows again by itself, and must stay open to change there.
  if(NOT "${CMAKE_CUDA_ARCHITECTURES}" STREQUAL "${_cuferry_architectures}")
    set(CMAKE_CUDA_ARCHITECTURES "${_cuferry_architectures}")
  endif()
  unset(_cuferry_architectures)
endif()
