# CUDA's libraries, as thin layers over other libraries. Each folder here declares its own with cuferry_library.

include(common/Library.cmake)

cuferry_library_objects(cuferry_libraries_cpu common/host_work.cpp)
cuferry_library_objects(cuferry_libraries_loader common/hip_library.cpp)
cuferry_library_objects(cuferry_libraries_amd common/amd_streams.cpp)
cuferry_library_objects(cuferry_libraries_hip common/hip_streams.cpp)

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  get_filename_component(folder "${list}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
