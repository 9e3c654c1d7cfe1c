# The table of CUDA's API, and the generator that makes headers, entry points and lists of symbols from it.

file(GLOB sources CONFIGURE_DEPENDS generator/*.cpp)
add_executable(generate-api ${sources})
set_target_properties(generate-api PROPERTIES UNITY_BUILD ON)
# It runs for a fraction of a second, and optimising it would take many.
target_compile_options(generate-api PRIVATE -O0)

set(work "${CMAKE_CURRENT_BINARY_DIR}")
set(CUFERRY_API_DIR "${work}" PARENT_SCOPE)
set(tree "${PROJECT_BINARY_DIR}/${CUFERRY_PRIVATE_DIR}")
file(GLOB tables CONFIGURE_DEPENDS *.api)
file(GLOB rules CONFIGURE_DEPENDS ../vendors/names/*.names)

# The build tool must know the generator's files by name, to rebuild what depends on them.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${tables})
set(products runtime-declarations.def runtime-definitions.def runtime-entry-points.c runtime.renames)
foreach(table IN LISTS tables)
  get_filename_component(library "${table}" NAME_WE)
  list(APPEND products ${library}.symbols ${library}.required ${library}-cpu-stubs.c ${library}-hip-stubs.c)
  file(STRINGS "${table}" rows REGEX "^(header|list|soname) ")
  file(STRINGS "${table}" is_optional REGEX "^optional$")
  foreach(row IN LISTS rows)
    separate_arguments(row)
    list(POP_FRONT row keyword file)
    if(keyword STREQUAL "soname")
      set(CUFERRY_SONAMES_${library} ${file} ${row} PARENT_SCOPE)
      foreach(soname ${file} ${row})
        list(APPEND products ${soname}.map)
      endforeach()
    elseif(is_optional)
      list(APPEND products ${library}/include/${file})
    else()
      list(APPEND products include/${file})
    endif()
    if(keyword STREQUAL "header")
      cmake_path(REPLACE_EXTENSION file .def)
      list(APPEND products via/${file})
    endif()
  endforeach()
endforeach()

add_custom_command(OUTPUT api.stamp BYPRODUCTS ${products} DEPENDS generate-api ${tables} ${rules}
  COMMENT "Generating CUDA's API" VERBATIM
  COMMAND generate-api "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/vendors/names" "${work}" "${tree}"
  COMMAND "${CMAKE_COMMAND}" -E touch api.stamp)
add_custom_target(api DEPENDS api.stamp)
add_dependencies(toolkits api)
install(DIRECTORY "${work}/include" DESTINATION ${CUFERRY_PRIVATE_DIR})
install(FILES "${tree}/hip-libraries/include/cuferry/api/stubs.txt"
  DESTINATION ${CUFERRY_PRIVATE_DIR}/hip-libraries/include/cuferry/api)

# For our own code that includes CUDA's headers.
add_library(cuferry_api INTERFACE)
target_include_directories(cuferry_api INTERFACE "${work}" "${work}/include" "${PROJECT_SOURCE_DIR}/runtime/include")
add_dependencies(cuferry_api api)
