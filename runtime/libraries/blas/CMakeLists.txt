# cuBLAS and cuBLASLt, as one library: over OpenBLAS on the CPU, and over hipBLAS on HIP's targets.

cuferry_library_objects(cuferry_blas call.cpp handles.cpp legacy.cpp lt.cpp routines.cpp types.cpp)
target_compile_definitions(cuferry_blas PRIVATE __CUFERRY_BUILDING_RUNTIME)

cuferry_library(cublas BACKEND hip OBJECTS cuferry_blas SOURCES hip/backend.cpp
  HEADERS cublas.h cublasLt.h cublasXt.h cublas_api.h cublas_v2.h)
# The tests build the mock. This tells the linter how.
cuferry_library_objects(mock_hipblas EXCLUDE_FROM_ALL "${PROJECT_SOURCE_DIR}/test/mocks/hipblas.cpp")
file(CONFIGURE OUTPUT mock/routines.def CONTENT "FORWARD(hipblasSscal, cublasSscal_v2, \"\")\n")
target_include_directories(mock_hipblas SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/mock")
target_compile_definitions(mock_hipblas PRIVATE ROCM=6)

find_library(CUFERRY_OPENBLAS NAMES openblas libopenblas.so.0 DOC "OpenBLAS, with LAPACK and 32-bit indices")
if(NOT CUFERRY_OPENBLAS)
  message(STATUS "OpenBLAS was not found, so target cpu has no cuBLAS or cuSOLVER. scripts/setup installs it.")
  return()
endif()
cuferry_library_objects(cuferry_openblas cpu/openblas.cpp)
target_compile_definitions(cuferry_openblas PRIVATE CUFERRY_OPENBLAS="${CUFERRY_OPENBLAS}")
cuferry_library(cublas BACKEND cpu OBJECTS cuferry_blas cuferry_openblas
  SOURCES cpu/backend.cpp cpu/elements.cpp cpu/matrices.cpp cpu/product.cpp cpu/vectors.cpp)
cuferry_optimise(cuferry_cublas_cpu)
