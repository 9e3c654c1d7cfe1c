# The functions under library/ run on the GPU. They are compiled to bitcode for no particular architecture, once for
# each size of warp, and embedded in the tool.
set(portable "${CMAKE_CURRENT_BINARY_DIR}/include")
file(MAKE_DIRECTORY "${portable}/cuferry")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/runtime/include" "${portable}/cuferry/portable" SYMBOLIC)
set(library_flags --target=amdgcn-amd-amdhsa -nogpulib -Xclang -mcode-object-version=none -std=c++20 -O2 -ffreestanding
  -nostdlibinc -fno-exceptions -fno-math-errno -fno-strict-aliasing -fconvergent-functions -fno-vectorize
  -fno-slp-vectorize -fno-unroll-loops -Wall -Wextra "-I${PROJECT_SOURCE_DIR}" "-I${portable}")
set(libraries)
foreach(lanes 32 64)
  set(parts)
  foreach(part threads warps scheduler output heap math)
    set(bitcode "${CMAKE_CURRENT_BINARY_DIR}/${part}${lanes}.bc")
    add_custom_command(OUTPUT "${bitcode}" DEPFILE "${bitcode}.d" DEPENDS library/${part}.cpp VERBATIM
      COMMAND "${CUFERRY_CLANG}" ${library_flags} -D__CUFERRY_WARP_SIZE__=${lanes} -D__CUFERRY_MASK_BITS__=64
        -MD -MF "${bitcode}.d" -emit-llvm -c "${CMAKE_CURRENT_SOURCE_DIR}/library/${part}.cpp" -o "${bitcode}")
    list(APPEND parts "${bitcode}")
  endforeach()
  set(library "${CMAKE_CURRENT_BINARY_DIR}/library${lanes}.bc")
  add_custom_command(OUTPUT "${library}" DEPENDS ${parts} VERBATIM
    COMMAND "${CUFERRY_LLVM_bindir}/llvm-link" ${parts} -o "${library}")
  list(APPEND libraries "${library}")
endforeach()

file(GLOB sources CONFIGURE_DEPENDS *.cpp matrix/*.cpp scheduling/*.cpp)
add_library(cuferry_lowering_amd STATIC ${sources})
target_link_libraries(cuferry_lowering_amd PUBLIC cuferry_lowering_math)
set_target_properties(cuferry_lowering_amd PROPERTIES UNITY_BUILD ON)
set_source_files_properties(link_device_libraries.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  OBJECT_DEPENDS "${libraries}" COMPILE_DEFINITIONS "CUFERRY_LIBRARY_FOLDER=\"${CMAKE_CURRENT_BINARY_DIR}\"")

set(private "${PROJECT_BINARY_DIR}/${CUFERRY_PRIVATE_DIR}")
configure_file(amd-devices "${private}/amd-devices" COPYONLY)
install(PROGRAMS amd-devices DESTINATION "${CUFERRY_PRIVATE_DIR}")

foreach(header cuda/barrier cuda/semaphore cuda/std/barrier cuda/std/latch cuda/std/semaphore)
  configure_file(synchronisation.h.in "${private}/amd-include/${header}" @ONLY)
endforeach()
install(DIRECTORY "${private}/amd-include" DESTINATION "${CUFERRY_PRIVATE_DIR}")

# ROCm's math library. Without a copy here, cuferry-lower looks for an installed ROCm when it needs one.
find_file(CUFERRY_OCML ocml.bc DOC "ocml.bc of ROCm's device libraries" NO_DEFAULT_PATH
  PATHS "$ENV{HOME}/.local/share/cuferry/deps/rocm-device-libs" /opt/cuferry/deps/rocm-device-libs "$ENV{ROCM_PATH}"
    /opt/rocm "$ENV{CONDA_PREFIX}"
  PATH_SUFFIXES lib/amdgcn/bitcode amdgcn/bitcode)
if(CUFERRY_OCML)
  configure_file("${CUFERRY_OCML}" "${private}/ocml.bc" COPYONLY)
  install(FILES "${private}/ocml.bc" DESTINATION "${CUFERRY_PRIVATE_DIR}")
else()
  message(STATUS "ROCm's device libraries were not found, so target amd needs ROCM_PATH. scripts/setup installs them.")
endif()
