# The dialect: what makes clang accept the source that nvcc accepts, and give it the same meaning.

cuferry_place_files(dialect_configuration . ${CUFERRY_PRIVATE_DIR} *.cfg)
cuferry_place_files(dialect_headers include ${CUFERRY_PRIVATE_DIR}/dialect-include *.h)

# clang's own prelude is copied beside our stand-ins, which its quoted includes then find first.
execute_process(COMMAND "${CUFERRY_CLANG}" -print-resource-dir OUTPUT_VARIABLE resource_dir
  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set(wrapper_dir ${CUFERRY_PRIVATE_DIR}/dialect-include/cuferry/nvidia/wrapper)
set(wrapper "${PROJECT_BINARY_DIR}/${wrapper_dir}/clang_prelude.h")
configure_file("${resource_dir}/include/__clang_cuda_runtime_wrapper.h" "${wrapper}" COPYONLY)
install(FILES "${wrapper}" DESTINATION ${wrapper_dir})
