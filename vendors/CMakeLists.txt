# What vendors' compilers get besides flags: layers of headers over their SDKs, and a small library over HIP's.

set(place ${CUFERRY_PRIVATE_DIR}/vendors)
set(built "${PROJECT_BINARY_DIR}/${place}")

configure_file(hip-device-link.sh "${built}/hip-device-link.sh" COPYONLY)
# The folder `source` is for CUDA source alone, which finds it by a flag and not through a toolkit.
foreach(header atomic_builtins.h repairs.h)
  configure_file("${PROJECT_SOURCE_DIR}/dialect/include/cuferry/${header}" "${built}/source/cuferry/${header}" COPYONLY)
endforeach()

foreach(layer common bridge hip musa source)
  cuferry_place_files(vendor_${layer} ${layer} ${place}/${layer} *.h *.cuh barrier)
  add_dependencies(toolkits vendor_${layer})
endforeach()

# forward_headers(LAYER HEADER NAME...): each NAME is a header of LAYER that only includes HEADER.
function(forward_headers layer header)
  foreach(name IN LISTS ARGN)
    file(CONFIGURE OUTPUT "${built}/${layer}/${name}" CONTENT "#include <${header}>\n")
  endforeach()
endfunction()

forward_headers(musa cuda_runtime.h cuda_runtime_api.h)
forward_headers(hip cuda_runtime.h builtin_types.h channel_descriptor.h cuda_profiler_api.h cuda_runtime_api.h
  cuda_device_runtime_api.h cuda_texture_types.h device_atomic_functions.h device_functions.h
  device_launch_parameters.h device_types.h driver_functions.h driver_types.h host_defines.h library_types.h
  math_functions.h sm_20_atomic_functions.h surface_types.h texture_fetch_functions.h texture_types.h
  vector_functions.h vector_types.h)
forward_headers(hip cuda.h cudaProfiler.h)
foreach(name cudaTypedefs.h cuda_occupancy.h math_constants.h)
  forward_headers(hip cuferry/portable/${name} ${name})
endforeach()
foreach(name nvToolsExt.h nvToolsExtCuda.h nvToolsExtCudaRt.h)
  forward_headers(hip cuferry/portable/nvtx3/${name} ${name} nvtx3/${name})
endforeach()
forward_headers(hip cub/cub.cuh cub/util_allocator.cuh cub/util_debug.cuh
  cub/util_ptx.cuh cub/util_type.cuh cub/version.cuh)
foreach(algorithm adjacent_difference discontinuity exchange histogram load merge_sort radix_rank radix_sort reduce
    run_length_decode run_length_encode partition scan segmented_radix_sort segmented_reduce segmented_sort select
    shuffle store)
  forward_headers(hip cub/cub.cuh cub/block/block_${algorithm}.cuh cub/device/device_${algorithm}.cuh)
endforeach()
foreach(algorithm exchange load merge_sort reduce scan store)
  forward_headers(hip cub/cub.cuh cub/warp/warp_${algorithm}.cuh)
endforeach()
forward_headers(hip cooperative_groups.h cooperative_groups/memcpy_async.h cooperative_groups/reduce.h
  cooperative_groups/scan.h)
forward_headers(musa cublas_v2.h cublas_api.h)
forward_headers(musa cusparse.h cusparse_v2.h)
forward_headers(musa cuferry/portable/math_constants.h math_constants.h)

# It stands in for a library that a link may name and an SDK does not have.
file(CONFIGURE OUTPUT "${built}/empty.a" CONTENT "!<arch>\n")

# It is linked into C programs too, so it uses nothing of the C++ library.
file(GLOB library_sources CONFIGURE_DEPENDS hip-library/*.cpp)
add_library(cuferry_hip STATIC ${library_sources})
set_target_properties(cuferry_hip PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(cuferry_hip PRIVATE
  "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions;-fno-rtti;-fno-threadsafe-statics>")
cuferry_generated_source(cuferry_hip cuda-hip-stubs.c)
target_link_libraries(cuferry_hip PRIVATE cuferry_api)
cuferry_place_target(cuferry_hip ${place})
add_dependencies(toolkits cuferry_hip)

install(DIRECTORY "${built}" DESTINATION ${CUFERRY_PRIVATE_DIR})
