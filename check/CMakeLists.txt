# The tool behind `cuferry check`.

file(GLOB sources CONFIGURE_DEPENDS *.cpp source/*.cpp rules/*.cpp)
add_executable(cuferry-check ${sources} ../driver/support/libraries.cpp)
target_link_libraries(cuferry-check PRIVATE cuferry::clang)
set_target_properties(cuferry-check PROPERTIES UNITY_BUILD ON)
cuferry_place_target(cuferry-check ${CUFERRY_PRIVATE_DIR})
