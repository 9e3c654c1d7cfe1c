# Our CUDA headers, and the libraries behind them.

cuferry_place_files(runtime_headers include ${CUFERRY_PRIVATE_DIR}/include *)
configure_file(frontend.cfg "${PROJECT_BINARY_DIR}/${CUFERRY_PRIVATE_DIR}/frontend.cfg" COPYONLY)
install(FILES frontend.cfg DESTINATION ${CUFERRY_PRIVATE_DIR})

include(entry/Libraries.cmake)
link_libraries(cuferry_api)

# The last places where a program looks for the compiler.
file(CONFIGURE OUTPUT prefixes.def CONTENT "R\"(${PROJECT_BINARY_DIR})\", R\"(${CMAKE_INSTALL_PREFIX})\"\n" @ONLY)

# The libraries that compile at run time have it too.
add_library(cuferry_runtime_compiler OBJECT platform/compiler.cpp)
target_include_directories(cuferry_runtime_compiler PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

file(GLOB sources CONFIGURE_DEPENDS platform/*.cpp api/*.cpp entry/*.cpp)
list(FILTER sources EXCLUDE REGEX platform/compiler.cpp$)
add_library(cuferry_runtime_api OBJECT ${sources})
cuferry_generated_source(cuferry_runtime_api runtime-entry-points.c)
target_compile_definitions(cuferry_runtime_api PRIVATE __CUFERRY_BUILDING_RUNTIME)
# It takes the type of each function of the API, and so must not see the overloads that other files include.
set_source_files_properties(api/table.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)

file(GLOB sources CONFIGURE_DEPENDS cpu/*.cpp)
add_library(cuferry_runtime_cpu OBJECT ${sources})
file(GLOB sources CONFIGURE_DEPENDS amd/*.cpp)
add_library(cuferry_runtime_amd OBJECT ${sources})
set_target_properties(cuferry_runtime_api cuferry_runtime_cpu cuferry_runtime_amd cuferry_runtime_compiler
  PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden UNITY_BUILD ON)
add_subdirectory(cpu/execution)
cuferry_optimise(cuferry_runtime_api cuferry_runtime_cpu cuferry_cpu_execution)
add_subdirectory(profile)
cuferry_runtime_libraries(cpu cuferry_runtime_api cuferry_runtime_compiler cuferry_runtime_cpu cuferry_cpu_execution
  cuferry_profile cuferry_profile_log)
cuferry_runtime_libraries(amd cuferry_runtime_api cuferry_runtime_compiler cuferry_runtime_amd
  cuferry_profile cuferry_profile_log)
add_subdirectory(libraries)
