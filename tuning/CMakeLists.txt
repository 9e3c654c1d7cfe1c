# Tuning: the options and LLVM passes that make clang's NVPTX code as fast as nvcc's.

cuferry_place_files(tuning_configuration . ${CUFERRY_PRIVATE_DIR} *.cfg)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cuferry_tuning MODULE ${sources})
target_link_libraries(cuferry_tuning PRIVATE cuferry::llvm)
set_target_properties(cuferry_tuning PROPERTIES PREFIX "" OUTPUT_NAME cuferry-tuning CXX_VISIBILITY_PRESET hidden)
cuferry_place_target(cuferry_tuning ${CUFERRY_PRIVATE_DIR})

add_library(cuferry-trust-casts MODULE frontend/trust_casts.cpp)
target_link_libraries(cuferry-trust-casts PRIVATE cuferry::clang)
set_target_properties(cuferry-trust-casts PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)
cuferry_place_target(cuferry-trust-casts ${CUFERRY_PRIVATE_DIR})
