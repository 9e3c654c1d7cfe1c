# Iluvatar's tutorials name the toolkit by these variables. They are set for every target, so such projects build on all.

get_filename_component(_cuferry_toolkit "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
if(NOT TIANSHU_INCLUDE_DIRS AND EXISTS "${_cuferry_toolkit}/toolkit.json")
  set(TIANSHU_INCLUDE_DIRS "${_cuferry_toolkit}/include")
  set(TIANSHU_LIBRARY_DIRS "${_cuferry_toolkit}/lib64")
  set(TIANSHU_CUDA_LIBRARIES "${TIANSHU_LIBRARY_DIRS}/libcudart.so")
  # NVIDIA's toolkit has only a stub of this one, with which a program would not start where there is no driver.
  if(EXISTS "${TIANSHU_LIBRARY_DIRS}/libcuda.so")
    list(APPEND TIANSHU_CUDA_LIBRARIES "${TIANSHU_LIBRARY_DIRS}/libcuda.so")
  endif()
endif()
unset(_cuferry_toolkit)
