# cuRAND. Its device API is all in headers, but for the tables that make_jumps computes.

set(tables "${PROJECT_BINARY_DIR}/${CUFERRY_PRIVATE_DIR}/include/cuferry/rand")
set(jumps "${tables}/xorwow_jumps.def" "${tables}/mrg32k3a_jumps.def")
file(MAKE_DIRECTORY "${tables}")
add_executable(make_jumps make_jumps.cpp)
target_include_directories(make_jumps PRIVATE "${PROJECT_SOURCE_DIR}/runtime/include")
add_custom_command(OUTPUT ${jumps} DEPENDS make_jumps COMMAND make_jumps "${tables}" VERBATIM)
add_custom_target(rand_jumps DEPENDS ${jumps})
add_dependencies(toolkits rand_jumps)
install(FILES ${jumps} DESTINATION ${CUFERRY_PRIVATE_DIR}/include/cuferry/rand)
