# The functions under library/ run on the device. They are compiled to the same kind of bitcode as users' code,
# and embedded in the tool.
set(library_flags --target=nvptx64-nvidia-cuda -march=sm_75 -nogpulib -std=c++20 -O2 -ffreestanding -nostdinc
  -fno-exceptions -fno-math-errno -fno-strict-aliasing -ffp-contract=on -fno-vectorize -fno-slp-vectorize
  -mllvm -inline-threshold=10000 -Wall -Wextra "-I${PROJECT_SOURCE_DIR}")
# clang would take the version of PTX from an installed CUDA, and without one choose too old a version for sm_75.
list(APPEND library_flags "--cuda-path=${CMAKE_CURRENT_SOURCE_DIR}" --cuda-feature=+ptx87)
file(GLOB library_headers CONFIGURE_DEPENDS library/*.hpp)
set(library_parts)
foreach(part exponential trigonometry rounding support)
  add_custom_command(OUTPUT ${part}.bc DEPENDS library/${part}.cpp rounding.hpp ${library_headers} VERBATIM
    COMMAND "${CUFERRY_CLANG}" ${library_flags} -emit-llvm -c "${CMAKE_CURRENT_SOURCE_DIR}/library/${part}.cpp"
      -o ${part}.bc)
  list(APPEND library_parts ${part}.bc)
endforeach()
set(library_bitcode "${CMAKE_CURRENT_BINARY_DIR}/library.bc")
add_custom_command(OUTPUT "${library_bitcode}" DEPENDS ${library_parts} VERBATIM
  COMMAND "${CUFERRY_LLVM_bindir}/llvm-link" ${library_parts} -o "${library_bitcode}")

add_library(cuferry_lowering_math STATIC library.cpp)
target_link_libraries(cuferry_lowering_math PUBLIC cuferry_lowering_common)
set_source_files_properties(library.cpp PROPERTIES
  OBJECT_DEPENDS "${library_bitcode}" COMPILE_DEFINITIONS "CUFERRY_LIBRARY_BITCODE=\"${library_bitcode}\"")
