#[[ A long comment:
  /usr/local/cuda ]]
set(CMAKE_CUDA_COMPILER "/usr/local/cuda-11.8/bin/nvcc")  # warns: fixed-path
include_directories(${CMAKE_SOURCE_DIR}/cuda /usr/local/include)
target_link_libraries(cudnn_demo PRIVATE m)
target_link_libraries(app CUDA::nvjpeg)                   # warns: missing-library
target_link_libraries(app ${CUDA_nppc_LIBRARY})           # warns: missing-library
target_link_libraries(app cudnn)                          # warns: missing-library
