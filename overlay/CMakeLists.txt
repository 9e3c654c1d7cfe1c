# cuferry-rewrite: nvcc's dialect and inline PTX for vendors' compilers, as edits in an overlay of the user's files.

# These work on the insides of the dialect's plugin, so they lie in its library.
target_sources(cuferry-dialect PRIVATE dialect/editor.cpp dialect/plugin.cpp dialect/spaces.cpp dialect/statements.cpp)

file(GLOB sources CONFIGURE_DEPENDS *.cpp ptx/*.cpp)
add_executable(cuferry-rewrite ${sources})
target_link_libraries(cuferry-rewrite PRIVATE cuferry_rewrite cuferry_lowering_portable)
set_target_properties(cuferry-rewrite PROPERTIES UNITY_BUILD ON)
cuferry_place_target(cuferry-rewrite ${CUFERRY_PRIVATE_DIR})

add_subdirectory(hazards)
