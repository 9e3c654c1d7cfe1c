# libdevice is compiled as NVRTC compiles a program. It stays unoptimised, since only the lowering knows what a GPU
# makes of an overflow.
set(tree "${PROJECT_BINARY_DIR}/${CUFERRY_PRIVATE_DIR}")
add_custom_command(OUTPUT "${tree}/libdevice.10.bc" DEPENDS library/libdevice.cu cuferry-dialect DEPFILE libdevice.d
  VERBATIM
  COMMAND "${CUFERRY_CLANG}" -x cuda --cuda-device-only --offload-arch=sm_75 -std=c++17 -Wno-unknown-cuda-version
    "--config=${tree}/dialect.cfg" "--config=${tree}/frontend.cfg" -D__CUDACC_RTC__ -nostdinc "-I${tree}/include"
    -fgpu-rdc -O3 -Xclang -disable-llvm-passes -emit-llvm -c "${CMAKE_CURRENT_SOURCE_DIR}/library/libdevice.cu"
    -MD -MF libdevice.d -o "${tree}/libdevice.10.bc")
add_custom_target(libdevice DEPENDS "${tree}/libdevice.10.bc")
add_dependencies(libdevice api runtime_headers dialect_configuration dialect_headers)
add_dependencies(toolkits libdevice)
install(FILES "${tree}/libdevice.10.bc" DESTINATION ${CUFERRY_PRIVATE_DIR})
