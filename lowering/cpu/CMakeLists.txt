file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(cuferry_lowering_cpu STATIC ${sources})
target_link_libraries(cuferry_lowering_cpu PUBLIC cuferry_lowering_common cuferry::llvm)
