# The functions under library/ run on the device. They are compiled to the same kind of bitcode as users' code,
# and embedded in the tool.
set(library_flags --target=nvptx64-nvidia-cuda -march=sm_75 -nogpulib -std=c++20 -O2 -ffreestanding -nostdlibinc
  -fno-exceptions -fno-math-errno -fno-strict-aliasing -ffp-contract=on -fno-vectorize -fno-slp-vectorize
  -mllvm -inline-threshold=10000 -Wall -Wextra "-I${PROJECT_SOURCE_DIR}"
  "-I${PROJECT_BINARY_DIR}/${CUFERRY_PRIVATE_DIR}/include")
# clang would take the version of PTX from an installed CUDA, and without one choose too old a version for sm_75.
list(APPEND library_flags "--cuda-path=${CMAKE_CURRENT_SOURCE_DIR}" --cuda-feature=+ptx87)

# A bitcode file NAME.bc, linked from the parts that follow.
function(cuferry_device_library name)
  set(parts)
  foreach(part IN LISTS ARGN)
    add_custom_command(OUTPUT ${part}.bc DEPENDS library/${part}.cpp DEPFILE ${part}.d VERBATIM
      COMMAND "${CUFERRY_CLANG}" ${library_flags} -emit-llvm -c "${CMAKE_CURRENT_SOURCE_DIR}/library/${part}.cpp"
        -MD -MF ${part}.d -o ${part}.bc)
    list(APPEND parts ${part}.bc)
  endforeach()
  set(bitcode "${CMAKE_CURRENT_BINARY_DIR}/${name}.bc")
  add_custom_command(OUTPUT "${bitcode}" DEPENDS ${parts} VERBATIM
    COMMAND "${CUFERRY_LLVM_bindir}/llvm-link" ${parts} -o "${bitcode}")
  string(TOUPPER ${name} macro)
  set_property(SOURCE library.cpp APPEND PROPERTY OBJECT_DEPENDS "${bitcode}")
  set_property(SOURCE library.cpp APPEND PROPERTY COMPILE_DEFINITIONS "CUFERRY_${macro}_BITCODE=\"${bitcode}\"")
endfunction()
cuferry_device_library(library exponential trigonometry rounding support)
# What reads the runtime's descriptors is seldom needed, and so is kept apart.
cuferry_device_library(descriptors images tensor_maps)

add_library(cuferry_lowering_math STATIC library.cpp)
target_link_libraries(cuferry_lowering_math PUBLIC cuferry_lowering_common)
add_dependencies(cuferry_lowering_math api runtime_headers)
