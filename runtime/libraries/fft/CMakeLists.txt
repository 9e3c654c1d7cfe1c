# cuFFT, over pocketfft on the processor and over hipFFT on AMD's and Hygon's GPUs.

cuferry_library_objects(cuferry_fft cufft.cpp)
cuferry_library(cufft BACKEND hip SOURCES hip_transform.cpp OBJECTS cuferry_fft
  HEADERS cudalibxt.h cufft.h cufftXt.h)
# The tests build the mock. This tells the linter how.
cuferry_library_objects(mock_hipfft EXCLUDE_FROM_ALL "${PROJECT_SOURCE_DIR}/test/mocks/hipfft.cpp")

# Debian 12 has the header only as a part of gemmi-dev.
find_path(CUFERRY_POCKETFFT_INCLUDE pocketfft_hdronly.h PATH_SUFFIXES pocketfft gemmi/third_party
  DOC "The folder of pocketfft_hdronly.h")
if(NOT CUFERRY_POCKETFFT_INCLUDE)
  message(STATUS "pocketfft was not found, so target cpu has no cuFFT. scripts/setup installs it.")
  return()
endif()
cuferry_library(cufft BACKEND cpu SOURCES cpu_transform.cpp OBJECTS cuferry_fft
  INCLUDES "${CUFERRY_POCKETFFT_INCLUDE}")
cuferry_optimise(cuferry_cufft_cpu)
