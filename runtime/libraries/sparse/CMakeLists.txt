# cuSPARSE: over Eigen and LAPACK on the processor, and over hipSPARSE on AMD's and Hygon's GPUs.

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
file(GLOB cpu_sources CONFIGURE_DEPENDS cpu/*.cpp)
file(GLOB hip_sources CONFIGURE_DEPENDS hip/*.cpp)
cuferry_library_objects(cuferry_sparse ${sources})
cuferry_library_objects(cuferry_sparse_hip ${hip_sources})
set_target_properties(cuferry_sparse cuferry_sparse_hip PROPERTIES UNITY_BUILD ON)
cuferry_library(cusparse BACKEND hip OBJECTS cuferry_sparse cuferry_sparse_hip HEADERS cusparse.h cusparse_v2.h)
# The tests build the mock. This tells the linter how.
cuferry_library_objects(mock_hipsparse EXCLUDE_FROM_ALL "${PROJECT_SOURCE_DIR}/test/mocks/hipsparse.cpp")

find_path(CUFERRY_EIGEN_INCLUDE Eigen/SparseCore PATH_SUFFIXES eigen3 DOC "The include folder of Eigen 3")
if(NOT CUFERRY_EIGEN_INCLUDE)
  message(STATUS "Eigen was not found, so target cpu has no cuSPARSE. scripts/setup installs it.")
  return()
endif()
cuferry_library_objects(cuferry_sparse_cpu ${cpu_sources})
set_target_properties(cuferry_sparse_cpu PROPERTIES UNITY_BUILD ON)
target_include_directories(cuferry_sparse_cpu SYSTEM PRIVATE "${CUFERRY_EIGEN_INCLUDE}")
set(objects cuferry_sparse cuferry_sparse_cpu)
if(TARGET cuferry_openblas)
  list(APPEND objects cuferry_openblas)
else()
  # Only the banded solvers need OpenBLAS, and they look for it when they are called.
  target_sources(cuferry_sparse_cpu PRIVATE ../blas/cpu/openblas.cpp)
  target_compile_definitions(cuferry_sparse_cpu PRIVATE CUFERRY_OPENBLAS="libopenblas.so")
endif()
cuferry_library(cusparse BACKEND cpu OBJECTS ${objects})
