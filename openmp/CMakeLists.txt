# The host pass links this bitcode into each CUDA file that uses OpenMP, so its object needs g++'s libgomp alone.

set(bitcode "${PROJECT_BINARY_DIR}/${CUFERRY_PRIVATE_DIR}/openmp.bc")
set(parts)
foreach(name teams loops tasks)
  add_custom_command(OUTPUT ${name}.bc DEPENDS ${name}.cpp libgomp.hpp VERBATIM
    COMMAND "${CUFERRY_CLANG}" -std=c++20 -O2 -fPIC -fno-exceptions "-I${PROJECT_SOURCE_DIR}" -emit-llvm
      -c "${CMAKE_CURRENT_SOURCE_DIR}/${name}.cpp" -o ${name}.bc)
  list(APPEND parts ${name}.bc)
endforeach()
add_custom_command(OUTPUT "${bitcode}" DEPENDS ${parts} VERBATIM
  COMMAND "${CUFERRY_LLVM_bindir}/llvm-link" ${parts} -o "${bitcode}")
add_custom_target(openmp_bridge ALL DEPENDS "${bitcode}")
install(FILES "${bitcode}" DESTINATION ${CUFERRY_PRIVATE_DIR})
cuferry_place_files(openmp_header include ${CUFERRY_PRIVATE_DIR}/openmp-include *.h)

# A vendor's compiler cannot read that bitcode, so its objects are merged with this library instead.
add_library(cuferry_openmp STATIC teams.cpp loops.cpp tasks.cpp)
set_target_properties(cuferry_openmp PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(cuferry_openmp PRIVATE -fno-exceptions)
cuferry_optimise(cuferry_openmp)
cuferry_place_target(cuferry_openmp ${CUFERRY_PRIVATE_DIR})
