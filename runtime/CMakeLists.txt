# Our CUDA headers, and the libraries behind them.

cuferry_place_files(runtime_headers include ${CUFERRY_PRIVATE_DIR}/include *)
configure_file(frontend.cfg "${PROJECT_BINARY_DIR}/${CUFERRY_PRIVATE_DIR}/frontend.cfg" COPYONLY)
install(FILES frontend.cfg DESTINATION ${CUFERRY_PRIVATE_DIR})

include(entry/Declarations.cmake)
include(entry/Libraries.cmake)

set(headers cuda_runtime_api.h cuferry/api/runtime_graph_functions.h cuferry/api/compiler_calls.h cuda_profiler_api.h cuda.h)
list(TRANSFORM headers PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/include/")
cuferry_list_functions("${CMAKE_CURRENT_BINARY_DIR}/functions.def" ${headers})

file(GLOB sources CONFIGURE_DEPENDS platform/*.cpp api/*.cpp entry/*.cpp)
add_library(cuferry_runtime_api OBJECT ${sources})
target_include_directories(cuferry_runtime_api PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(cuferry_runtime_api PRIVATE __CUFERRY_BUILDING_RUNTIME)

file(GLOB sources CONFIGURE_DEPENDS cpu/*.cpp)
add_library(cuferry_runtime_cpu OBJECT ${sources})
file(GLOB sources CONFIGURE_DEPENDS amd/*.cpp)
add_library(cuferry_runtime_amd OBJECT ${sources})
set_target_properties(cuferry_runtime_api cuferry_runtime_cpu cuferry_runtime_amd PROPERTIES POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden)
add_subdirectory(cpu/execution)
add_subdirectory(profile)
cuferry_runtime_libraries(cpu cuferry_runtime_api cuferry_runtime_cpu cuferry_cpu_execution
  cuferry_profile cuferry_profile_log)
cuferry_runtime_libraries(amd cuferry_runtime_api cuferry_runtime_amd cuferry_profile cuferry_profile_log)
add_subdirectory(libraries)
