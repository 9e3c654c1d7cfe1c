# cuSOLVER's dense routines: over OpenBLAS's LAPACK on the CPU, and over hipSOLVER on HIP's targets.

cuferry_library_objects(cuferry_solver checks.cpp handles.cpp)
set_target_properties(cuferry_solver PROPERTIES UNITY_BUILD ON)
cuferry_library(cusolver BACKEND hip OBJECTS cuferry_solver SOURCES hip_backend.cpp routines.cpp
  HEADERS cusolverDn.h cusolverMg.h cusolverRf.h cusolverSp.h cusolverSp_LOWLEVEL_PREVIEW.h cusolver_common.h)
# The tests build the mock. This tells the linter how.
cuferry_library_objects(mock_hipsolver EXCLUDE_FROM_ALL "${PROJECT_SOURCE_DIR}/test/mocks/hipsolver.cpp")
file(CONFIGURE OUTPUT mock/routines.def CONTENT "FORWARD(Spotrf, \"\")\n")
target_include_directories(mock_hipsolver SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/mock")

# blas/ has said so if OpenBLAS is absent.
if(TARGET cuferry_openblas)
  cuferry_library_objects(cuferry_lapack cpu/backend.cpp cpu/lapack.cpp cpu/linear.cpp cpu/spectral.cpp)
  set_target_properties(cuferry_lapack PROPERTIES UNITY_BUILD ON)
  cuferry_library(cusolver BACKEND cpu OBJECTS cuferry_solver cuferry_lapack cuferry_openblas SOURCES routines.cpp)
endif()
