# cuferry-rewrite: nvcc's dialect and inline PTX for vendors' compilers, as edits in an overlay of the user's files.

file(GLOB sources CONFIGURE_DEPENDS *.cpp ptx/*.cpp)
add_executable(cuferry-rewrite ${sources})
target_link_libraries(cuferry-rewrite PRIVATE cuferry_rewrite cuferry_lowering_portable)
cuferry_place_target(cuferry-rewrite ${CUFERRY_PRIVATE_DIR})
