# cuSPARSE, over Eigen on the processor and over hipSPARSE on AMD's and Hygon's GPUs.

cuferry_library_objects(cuferry_sparse cusparse.cpp descriptors.cpp)
cuferry_library(cusparse BACKEND hip SOURCES hip_backend.cpp OBJECTS cuferry_sparse
  HEADERS cusparse.h cusparse_v2.h)
# The tests build the mock. This tells the linter how.
cuferry_library_objects(mock_hipsparse EXCLUDE_FROM_ALL "${PROJECT_SOURCE_DIR}/test/mocks/hipsparse.cpp")

find_path(CUFERRY_EIGEN_INCLUDE Eigen/SparseCore PATH_SUFFIXES eigen3 DOC "The include folder of Eigen 3")
if(NOT CUFERRY_EIGEN_INCLUDE)
  message(STATUS "Eigen was not found, so target cpu has no cuSPARSE. scripts/setup installs it.")
  return()
endif()
cuferry_library(cusparse BACKEND cpu SOURCES cpu_backend.cpp OBJECTS cuferry_sparse
  INCLUDES "${CUFERRY_EIGEN_INCLUDE}")
