# The recorder behind `cuferry profile`, and NVTX.

add_library(cuferry_profile_log OBJECT log.cpp)
add_library(cuferry_profile OBJECT device_work.cpp)
add_library(cuferry-nvtx MODULE nvtx_recorder.cpp)
set_target_properties(cuferry_profile_log cuferry_profile cuferry-nvtx PROPERTIES POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden)
target_link_libraries(cuferry-nvtx PRIVATE cuferry_profile_log)
cuferry_place_target(cuferry-nvtx ${CUFERRY_PRIVATE_DIR})

foreach(folder cpu amd hip-libraries/lib64)
  set(place "${CUFERRY_PRIVATE_DIR}/${folder}")
  string(MAKE_C_IDENTIFIER ${folder} platform)
  add_library(${platform}_nvToolsExt STATIC nvtx_library.cpp)
  set_target_properties(${platform}_nvToolsExt PROPERTIES OUTPUT_NAME nvToolsExt POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${platform}_nvToolsExt PRIVATE ../include)
  add_dependencies(toolkits ${platform}_nvToolsExt)
  # A C or Fortran program links it without the C++ library.
  target_compile_options(${platform}_nvToolsExt PRIVATE -fno-exceptions)
  cuferry_place_target(${platform}_nvToolsExt "${place}")
  # Build files spell out this name. As a linker script, it leaves nothing to find when the program starts.
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/${place}/libnvToolsExt.so" CONTENT "INPUT(libnvToolsExt.a)\n")
  install(FILES "${PROJECT_BINARY_DIR}/${place}/libnvToolsExt.so" DESTINATION "${place}")
endforeach()
