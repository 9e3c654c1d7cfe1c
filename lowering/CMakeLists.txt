add_library(cuferry_lowering_common STATIC diagnostics.cpp kernels.cpp primitives.cpp)
target_link_libraries(cuferry_lowering_common PUBLIC cuferry::llvm)

add_subdirectory(math)

file(GLOB_RECURSE portable_sources CONFIGURE_DEPENDS ptx/*.cpp portable/*.cpp link/*.cpp)
add_library(cuferry_lowering_portable STATIC ${portable_sources})
target_link_libraries(cuferry_lowering_portable PUBLIC cuferry_lowering_math)

add_subdirectory(amd)
add_subdirectory(cpu)

add_executable(cuferry-lower tool/arguments.cpp tool/main.cpp)
target_link_libraries(cuferry-lower PRIVATE
  cuferry_dialect_ir cuferry_lowering_portable cuferry_lowering_amd cuferry_lowering_cpu)
cuferry_place_target(cuferry-lower "${CUFERRY_PRIVATE_DIR}")
