add_library(cuferry_passes STATIC registry.cpp runner.cpp)
target_link_libraries(cuferry_passes PUBLIC cuferry::llvm)
set_target_properties(cuferry_passes PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
  UNITY_BUILD ON)
