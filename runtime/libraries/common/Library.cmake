# cuferry_library(NAME BACKEND cpu|hip|amd|layer [SOURCES file...]
#                 [OBJECTS target...] [ALIASES name...] [HEADERS file...] [INCLUDES folder...] [LIBRARIES file...])
#
# Makes the library that api/NAME.api describes: a shared one for each soname there, and for each of those and each
# alias, libNAME.so and libNAME_static.a. BACKEND cpu serves the `cpu` targets; hip serves `amd` and the layer over
# HIP's headers, to which HEADERS adds those of ours; amd and layer serve one of the two.
# SOURCES see CUFERRY_BACKEND_CPU or CUFERRY_BACKEND_HIP. LIBRARIES are the shared libraries that the code calls, by their paths. OBJECTS, from
# cuferry_library_objects, hold what two back ends share. Only the table's symbols stay global, and each must be defined
# exactly once: by these, or as a stub.
#
# The two link names are linker scripts over one archive. A shared library would need LD_LIBRARY_PATH wherever nvcc does not
# link: CMake leaves the toolkit's lib64 out of the run path.

function(cuferry_library_objects target)
  add_library(${target} OBJECT ${ARGN})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE -ffunction-sections -fdata-sections)
  cuferry_precompile(standard ${target})
endfunction()

function(cuferry_write_file path text)
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/${path}" CONTENT "${text}\n" @ONLY)
  get_filename_component(folder "${path}" DIRECTORY)
  install(FILES "${PROJECT_BINARY_DIR}/${path}" DESTINATION "${folder}")
endfunction()

# As with the runtime, the C++ library is merged in and hidden, so that a C compiler can link the result.
function(cuferry_library_archive name platform place runtime)
  set(target ${platform}_${name})
  set(merged "${CMAKE_CURRENT_BINARY_DIR}/${target}.o")
  list(TRANSFORM ARGN REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
  set(lists "${CUFERRY_API_DIR}/${name}")
  add_custom_command(OUTPUT "${merged}" DEPENDS ${ARGN} ${objects} "${lists}.symbols"
    COMMAND "${CMAKE_CXX_COMPILER}" -r -nostdlib -Wl,--force-group-allocation "-Wl,@${lists}.required"
      ${objects} -l:libstdc++.a -o "${merged}.all"
    COMMAND "${CMAKE_OBJCOPY}" --wildcard "--weaken-symbol=_Z*" ${CUFERRY_DROP_PROBES} "${merged}.all"
    COMMAND "${CMAKE_OBJCOPY}" "--keep-global-symbols=${lists}.symbols" "${merged}.all"
    COMMAND "${CMAKE_CXX_COMPILER}" -r -nostdlib -Wl,--gc-sections,--gc-keep-exported "${merged}.all" -o "${merged}"
    COMMAND_EXPAND_LISTS VERBATIM)
  add_library(${target} STATIC "${merged}")
  set_target_properties(${target} PROPERTIES OUTPUT_NAME cuferry-${platform}-${name} LINKER_LANGUAGE C)
  cuferry_place_target(${target} "${place}")
  add_dependencies(toolkits ${target})

  set(link_names ${name} ${library_ALIASES})
  foreach(soname IN LISTS CUFERRY_SONAMES_${name})
    string(REGEX REPLACE "^lib|\\.so.*" "" link_name ${soname})
    list(APPEND link_names ${link_name})
    if(runtime)
      cuferry_named_library(${platform} ${place} ${soname} "${merged}" ${target} ${platform}_cudart
        ${library_LIBRARIES})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES link_names)

  list(TRANSFORM library_LIBRARIES REPLACE ".+" "\"\\0\"" OUTPUT_VARIABLE needed)
  list(JOIN needed " " needed)
  foreach(link_name IN LISTS link_names)
    foreach(suffix .so _static.a)
      cuferry_write_file("${place}/lib${link_name}${suffix}"
        "INPUT(libcuferry-${platform}-${name}.a ${runtime} AS_NEEDED(${needed} -lm -lrt -lpthread -ldl))")
    endforeach()
  endforeach()
endfunction()

function(cuferry_library name)
  cmake_parse_arguments(PARSE_ARGV 1 library "" BACKEND "SOURCES;OBJECTS;ALIASES;HEADERS;INCLUDES;LIBRARIES")
  set(objects cuferry_${name}_${library_BACKEND})
  cuferry_library_objects(${objects} ${library_SOURCES})
  string(REGEX REPLACE "amd|layer" hip backend ${library_BACKEND})
  cuferry_generated_source(${objects} ${name}-${backend}-stubs.c)
  string(TOUPPER ${backend} backend)
  target_compile_definitions(${objects} PRIVATE CUFERRY_BACKEND_${backend})
  target_include_directories(${objects} SYSTEM PRIVATE ${library_INCLUDES})
  list(APPEND objects ${library_OBJECTS})
  if(library_BACKEND STREQUAL "cpu")
    cuferry_library_archive(${name} cpu ${CUFERRY_PRIVATE_DIR}/cpu libcudart_static.a ${objects} cuferry_libraries_cpu)
    return()
  endif()
  list(APPEND objects cuferry_libraries_loader)
  if(TARGET amd_cudart_static AND NOT library_BACKEND STREQUAL "layer")
    cuferry_library_archive(${name} amd ${CUFERRY_PRIVATE_DIR}/amd libcudart_static.a ${objects} cuferry_libraries_amd)
  endif()
  if(library_BACKEND STREQUAL "amd")
    return()
  endif()
  cuferry_library_archive(${name} hip ${CUFERRY_PRIVATE_DIR}/hip-libraries/lib64 "" ${objects} cuferry_libraries_hip)
  foreach(header IN LISTS library_HEADERS)
    cuferry_write_file(${CUFERRY_PRIVATE_DIR}/hip-libraries/include/${header} "#include <cuferry/portable/${header}>")
  endforeach()
endfunction()
