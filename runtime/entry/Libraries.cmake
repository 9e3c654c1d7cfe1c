# For objcopy. The C++ library's probes for SystemTap refer to a section that gold drops under --gc-sections.
set(CUFERRY_DROP_PROBES -R .note.stapsdt -R .stapsdt.base)

# cuferry_generated_source(TARGET FILE): adds one of the table's C files. Its functions are many and do nothing that
# optimising would help.
function(cuferry_generated_source target file)
  target_sources(${target} PRIVATE "${CUFERRY_API_DIR}/${file}")
  set_source_files_properties("${CUFERRY_API_DIR}/${file}" PROPERTIES GENERATED ON COMPILE_OPTIONS -O0
    SKIP_PRECOMPILE_HEADERS ON)
endfunction()

# cuferry_named_library(PLATFORM PLACE SONAME OBJECT AFTER [LIBRARY...]): OBJECT, which the target AFTER makes, as a
# shared library with NVIDIA's soname. Nothing is linked with it: it is for programs that open it, or that were built
# elsewhere. The folder `dlopen` has its name without the version, which in lib64 is the linker's.
function(cuferry_named_library platform place soname object after)
  set(target ${platform}_${soname})
  add_library(${target} MODULE "${object}")
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${soname} PREFIX "" SUFFIX "" LINKER_LANGUAGE C
    LINK_DEPENDS "${CUFERRY_API_DIR}/${soname}.map" BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN;$ORIGIN/..")
  target_link_options(${target} PRIVATE LINKER:-z,defs LINKER:-z,nodelete LINKER:--gc-sections LINKER:--as-needed
    LINKER:-Bsymbolic LINKER:-soname,${soname} "LINKER:--version-script=${CUFERRY_API_DIR}/${soname}.map")
  target_link_libraries(${target} PRIVATE ${ARGN} Threads::Threads ${CMAKE_DL_LIBS} m)
  add_dependencies(${target} ${after})
  cuferry_place_target(${target} "${place}")
  get_filename_component(stem ${soname} NAME_WE)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${place}/dlopen")
  file(CREATE_LINK ../${soname} "${PROJECT_BINARY_DIR}/${place}/dlopen/${stem}.so" SYMBOLIC)
  install(FILES "${PROJECT_BINARY_DIR}/${place}/dlopen/${stem}.so" DESTINATION "${place}/dlopen")
endfunction()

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
  set(renames "${CUFERRY_API_DIR}/runtime.renames")
  set(products "${work}/cudart.o" "${work}/cuda.o" "${work}/named-cudart.o" "${work}/named-cuda.o")
  add_custom_command(OUTPUT ${products} DEPENDS ${ARGN} ${objects} "${renames}"
    COMMAND ${merge} -Wl,--force-group-allocation ${objects} -l:libstdc++.a -o all.o
    # g++ makes inline variables "unique", which objcopy can hide only once they are weak.
    COMMAND ${keep} "--weaken-symbol=_Z*" ${CUFERRY_DROP_PROBES} all.o
    COMMAND ${keep} "-Gcuda[A-Z]*" "-G__cuda[A-Z]*" all.o whole-cudart.o
    COMMAND ${keep} "-Gcu[A-Z]*" all.o whole-cuda.o
    COMMAND ${prune} whole-cudart.o -o cudart.o
    COMMAND ${prune} whole-cuda.o -o cuda.o
    COMMAND "${CMAKE_OBJCOPY}" "--redefine-syms=${renames}" cudart.o named-cudart.o
    COMMAND "${CMAKE_OBJCOPY}" "--redefine-syms=${renames}" cuda.o named-cuda.o
    WORKING_DIRECTORY "${work}" COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(${platform}_runtime_objects DEPENDS ${products})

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
    cuferry_named_library(${platform} ${place} ${CUFERRY_SONAMES_${name}} "${work}/named-${name}.o"
      ${platform}_runtime_objects)
  endforeach()
  file(CREATE_LINK ../libcuferry-${platform}-cuda.so.1 "${PROJECT_BINARY_DIR}/${place}/stubs/libcuda.so" SYMBOLIC)
  install(DIRECTORY "${PROJECT_BINARY_DIR}/${place}/stubs" DESTINATION "${place}")
endfunction()
