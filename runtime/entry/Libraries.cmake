# For objcopy. The C++ library's probes for SystemTap refer to a section that gold drops under --gc-sections.
set(CUFERRY_DROP_PROBES -R .note.stapsdt -R .stapsdt.base)

# cuferry_runtime_libraries(PLATFORM OBJECT_LIBRARY...): the files of a toolkit's lib64, in the folder PLATFORM.
#
# The runtime is merged with the C++ library into one object, in which only the API stays global. So a C compiler can
# link it, and a program's own operator new or instrumented templates never replace the runtime's.
function(cuferry_runtime_libraries platform)
  set(place "${CUFERRY_PRIVATE_DIR}/${platform}")
  set(work "${CMAKE_CURRENT_BINARY_DIR}/${platform}-libraries")
  file(MAKE_DIRECTORY "${work}" "${PROJECT_BINARY_DIR}/${place}/stubs")
  list(TRANSFORM ARGN REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
  set(merge "${CMAKE_CXX_COMPILER}" -r -nostdlib)
  set(keep "${CMAKE_OBJCOPY}" --wildcard)
  set(prune ${merge} -Wl,--gc-sections,--gc-keep-exported)
  add_custom_command(OUTPUT "${work}/cudart.o" "${work}/cuda.o" DEPENDS ${ARGN} ${objects}
    COMMAND ${merge} -Wl,--force-group-allocation ${objects} -l:libstdc++.a -o all.o
    # g++ makes inline variables "unique", which objcopy can hide only once they are weak.
    COMMAND ${keep} "--weaken-symbol=_Z*" ${CUFERRY_DROP_PROBES} all.o
    COMMAND ${keep} "-Gcuda[A-Z]*" "-G__cuda[A-Z]*" all.o whole-cudart.o
    COMMAND ${keep} "-Gcu[A-Z]*" all.o whole-cuda.o
    COMMAND ${prune} whole-cudart.o -o cudart.o
    COMMAND ${prune} whole-cuda.o -o cuda.o
    WORKING_DIRECTORY "${work}" COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(${platform}_runtime_objects DEPENDS "${work}/cudart.o" "${work}/cuda.o")

  # cudadevrt and culibos exist because build files name them. Their code is in the headers and in cudart.
  file(CONFIGURE OUTPUT "${work}/empty.c" CONTENT "")
  add_library(${platform}_cudadevrt STATIC "${work}/empty.c")
  add_library(${platform}_culibos STATIC "${work}/empty.c")
  add_library(${platform}_cudart_static STATIC "${work}/cudart.o")
  foreach(name cudadevrt culibos cudart_static)
    set_target_properties(${platform}_${name} PROPERTIES OUTPUT_NAME ${name} LINKER_LANGUAGE C)
    cuferry_place_target(${platform}_${name} "${place}")
  endforeach()
  add_dependencies(${platform}_cudart_static ${platform}_runtime_objects)

  # With NVIDIA's sonames, an installed CUDA would capture the program. Its names are only links for the linker.
  # The symbols' version does the same in a process that has loaded NVIDIA's runtime too, as PyTorch does.
  file(CONFIGURE OUTPUT "${work}/version.map" CONTENT "cuferry_${platform} { global: cu*; __cuda*; };\n")
  foreach(name cudart cuda)
    add_library(${platform}_${name} SHARED "${work}/${name}.o")
    set_target_properties(${platform}_${name} PROPERTIES OUTPUT_NAME cuferry-${platform}-${name} SUFFIX .so.1 LINKER_LANGUAGE C)
    target_link_options(${platform}_${name} PRIVATE LINKER:-z,defs LINKER:-z,nodelete LINKER:--gc-sections
      "LINKER:--version-script=${work}/version.map")
    target_link_libraries(${platform}_${name} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
    add_dependencies(${platform}_${name} ${platform}_runtime_objects)
    cuferry_place_target(${platform}_${name} "${place}")
    set(link "${PROJECT_BINARY_DIR}/${place}/lib${name}.so")
    file(CREATE_LINK libcuferry-${platform}-${name}.so.1 "${link}" SYMBOLIC)
    install(FILES "${link}" DESTINATION "${place}")
  endforeach()
  file(CREATE_LINK ../libcuferry-${platform}-cuda.so.1 "${PROJECT_BINARY_DIR}/${place}/stubs/libcuda.so" SYMBOLIC)
  install(DIRECTORY "${PROJECT_BINARY_DIR}/${place}/stubs" DESTINATION "${place}")
endfunction()
