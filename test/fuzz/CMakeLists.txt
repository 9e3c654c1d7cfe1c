# libFuzzer programs, which scripts/fuzz builds with sanitizers. Other builds only list them, for the linters.

function(cuferry_fuzzer name library)
  add_executable(fuzz-${name} EXCLUDE_FROM_ALL ${name}.cpp)
  target_compile_definitions(fuzz-${name} PRIVATE CUFERRY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(fuzz-${name} PRIVATE ${library})
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
endfunction()

add_library(module_readers STATIC EXCLUDE_FROM_ALL
  ../../runtime/platform/stored_module.cpp ../../runtime/cpu/module_file.cpp ../../runtime/amd/bundle.cpp
  ../../runtime/platform/compiler.cpp ../../runtime/cpu/execution/processor_${CMAKE_SYSTEM_PROCESSOR}.cpp)
target_include_directories(module_readers PRIVATE "${PROJECT_BINARY_DIR}/runtime")
target_link_libraries(module_readers PUBLIC cuferry_api)
# The runtime's own entries are there already, and clang-tidy would read each file twice.
set_target_properties(module_readers PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

cuferry_fuzzer(options cuferry_planning)
cuferry_fuzzer(configuration cuferry_planning)
cuferry_fuzzer(held_objects cuferry_planning)
cuferry_fuzzer(modules module_readers)
if(CUFERRY_WITH_LLVM)
  cuferry_fuzzer(rewrite cuferry_rewrite)
  cuferry_fuzzer(inline_ptx cuferry_lowering_portable)
  cuferry_fuzzer(ptx_module cuferry_lowering_portable)
  cuferry_fuzzer(containers cuferry_lowering_portable)
endif()
