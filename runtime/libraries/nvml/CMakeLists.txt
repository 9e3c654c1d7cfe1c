# NVML, from what the runtime knows of its devices.

cuferry_library(nvidia-ml BACKEND cpu SOURCES nvml.cpp cuda_devices.cpp)
cuferry_library(nvidia-ml BACKEND hip SOURCES nvml.cpp hip_devices.cpp HEADERS nvml.h)
