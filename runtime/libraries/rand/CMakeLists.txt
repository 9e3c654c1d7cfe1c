# cuRAND. Its device API is all in headers, but for the tables that make_jumps computes.

set(tables "${PROJECT_BINARY_DIR}/${CUFERRY_PRIVATE_DIR}/include/cuferry/rand")
set(jumps "${tables}/xorwow_jumps.def" "${tables}/mrg32k3a_jumps.def")
file(MAKE_DIRECTORY "${tables}")
add_executable(make_jumps make_jumps.cpp)
add_custom_command(OUTPUT ${jumps} DEPENDS make_jumps COMMAND make_jumps "${tables}" VERBATIM)
add_custom_target(rand_jumps DEPENDS ${jumps})
add_dependencies(toolkits rand_jumps)
install(FILES ${jumps} DESTINATION ${CUFERRY_PRIVATE_DIR}/include/cuferry/rand)

cuferry_library_objects(cuferry_rand curand.cpp pseudorandom.cpp sobol.cpp)
set_target_properties(cuferry_rand PROPERTIES UNITY_BUILD ON)
cuferry_optimise(cuferry_rand)
target_include_directories(cuferry_rand PRIVATE "${tables}")
target_link_libraries(cuferry_rand PRIVATE cuferry::boost)
add_dependencies(cuferry_rand rand_jumps)
cuferry_library(curand BACKEND cpu SOURCES cpu_delivery.cpp OBJECTS cuferry_rand)
cuferry_library(curand BACKEND hip SOURCES hip_delivery.cpp OBJECTS cuferry_rand
  HEADERS curand.h curand_globals.h curand_kernel.h curand_lognormal.h curand_normal.h curand_philox4x32_x.h
    curand_poisson.h curand_uniform.h)
