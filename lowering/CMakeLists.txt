file(GLOB common_sources CONFIGURE_DEPENDS *.cpp common/*.cpp)
add_library(cuferry_lowering_common STATIC ${common_sources})
target_link_libraries(cuferry_lowering_common PUBLIC cuferry_passes)
set_target_properties(cuferry_lowering_common PROPERTIES UNITY_BUILD ON)

add_subdirectory(math)
add_subdirectory(nvvm)

# The tuning passes read PTX too.
add_library(cuferry_ptx_syntax STATIC ptx/lexer.cpp ptx/parser.cpp)
target_include_directories(cuferry_ptx_syntax SYSTEM PUBLIC "${CUFERRY_LLVM_includedir}")
set_target_properties(cuferry_ptx_syntax PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
  UNITY_BUILD ON)
cuferry_unit_test(lowering_test FOLDER lowering LIBRARIES cuferry_ptx_syntax cuferry::llvm)

file(GLOB_RECURSE other_sources CONFIGURE_DEPENDS ptx/*.cpp link/*.cpp nvvm/*.cpp)
list(FILTER other_sources EXCLUDE REGEX "/ptx/(lexer|parser)[.]cpp$")
file(GLOB portable_sources CONFIGURE_DEPENDS portable/*.cpp)
add_library(cuferry_lowering_portable STATIC ${portable_sources} compat/wrap_shared_indices.cpp ${other_sources})
set_target_properties(cuferry_lowering_portable PROPERTIES UNITY_BUILD ON)
target_link_libraries(cuferry_lowering_portable PUBLIC cuferry_ptx_syntax cuferry_lowering_math)

file(GLOB waves_sources CONFIGURE_DEPENDS waves/*.cpp)
add_library(cuferry_lowering_waves STATIC ${waves_sources})
target_link_libraries(cuferry_lowering_waves PUBLIC cuferry_lowering_common)
set_target_properties(cuferry_lowering_waves PROPERTIES UNITY_BUILD ON)

add_subdirectory(amd)
add_subdirectory(cpu)

add_executable(cuferry-lower tool/arguments.cpp tool/main.cpp)
target_link_libraries(cuferry-lower PRIVATE
  cuferry_dialect_ir cuferry_lowering_portable cuferry_lowering_amd cuferry_lowering_cpu)
set_target_properties(cuferry-lower PROPERTIES UNITY_BUILD ON)
cuferry_place_target(cuferry-lower "${CUFERRY_PRIVATE_DIR}")
