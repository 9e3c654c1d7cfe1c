# cuferry-hazards: stops a build whose kernels a vendor's GPU would run wrongly.

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(cuferry-hazards ${sources} ../overlay.cpp ../process.cpp)
target_link_libraries(cuferry-hazards PRIVATE cuferry_rewrite cuferry_lowering_portable cuferry_lowering_waves)
set_target_properties(cuferry-hazards PROPERTIES UNITY_BUILD ON)
cuferry_place_target(cuferry-hazards ${CUFERRY_PRIVATE_DIR})
