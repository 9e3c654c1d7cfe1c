# Where CMP0146 has removed FindCUDA, find_package(CUDA) looks for this file, and finds it through PATH even with
# no env.sh. It is reached as TOOLKIT/share/cmake/CUDA/CUDAConfig.cmake.

get_filename_component(_cuferry_shim "${CMAKE_CURRENT_LIST_DIR}/../../cuferry/cmake-modules/FindCUDA.cmake" ABSOLUTE)
# The module works its version out only if none is set.
unset(CUDA_VERSION)
include("${_cuferry_shim}")
