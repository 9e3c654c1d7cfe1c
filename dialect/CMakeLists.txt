# The dialect: what makes clang accept the source that nvcc accepts, and give it the same meaning.

add_library(cuferry_rewrite STATIC
  rewrite/assembly.cpp rewrite/launches.cpp rewrite/pragmas.cpp rewrite/rewrite.cpp rewrite/tokens.cpp)
target_link_libraries(cuferry_rewrite PUBLIC cuferry::clang)
set_target_properties(cuferry_rewrite PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD ON)

file(GLOB ir_sources CONFIGURE_DEPENDS ir/*.cpp)
add_library(cuferry_dialect_ir STATIC ${ir_sources})
target_link_libraries(cuferry_dialect_ir PUBLIC cuferry_passes)
set_target_properties(cuferry_dialect_ir PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden UNITY_BUILD ON)

file(GLOB plugin_sources CONFIGURE_DEPENDS plugin/*.cpp)
add_library(cuferry-dialect MODULE ${plugin_sources})
target_link_libraries(cuferry-dialect PRIVATE cuferry_rewrite cuferry_dialect_ir)
set_target_properties(cuferry-dialect PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden UNITY_BUILD ON)
cuferry_place_target(cuferry-dialect ${CUFERRY_PRIVATE_DIR})

cuferry_place_files(dialect_configuration . ${CUFERRY_PRIVATE_DIR} *.cfg)
cuferry_place_files(dialect_headers include ${CUFERRY_PRIVATE_DIR}/dialect-include *.h simd)

# clang's own prelude is copied beside our stand-ins, which its quoted includes then find first.
execute_process(COMMAND "${CUFERRY_CLANG}" -print-resource-dir OUTPUT_VARIABLE resource_dir
  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set(wrapper_dir ${CUFERRY_PRIVATE_DIR}/dialect-include/cuferry/nvidia/wrapper)
set(wrapper "${PROJECT_BINARY_DIR}/${wrapper_dir}/clang_prelude.h")
configure_file("${resource_dir}/include/__clang_cuda_runtime_wrapper.h" "${wrapper}" COPYONLY)
install(FILES "${wrapper}" DESTINATION ${wrapper_dir})

cuferry_unit_test(dialect_test FOLDER dialect LIBRARIES cuferry_rewrite)
