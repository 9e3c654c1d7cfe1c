# The build folder has the layout of an installed prefix, so the product finds its files the same way in both.

set(CUFERRY_PRIVATE_DIR lib/cuferry)

# cuferry_place_target(TARGET DIR): builds TARGET into DIR of the tree, and installs it there.
function(cuferry_place_target target dir)
  set(place "${PROJECT_BINARY_DIR}/${dir}")
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${place}" LIBRARY_OUTPUT_DIRECTORY "${place}" ARCHIVE_OUTPUT_DIRECTORY "${place}"
    INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS ${target} DESTINATION "${dir}")
endfunction()

# cuferry_place_files(NAME FROM DIR GLOB...): target NAME copies the files below FROM that match a GLOB to DIR of
# the tree, keeping their subfolders. They are installed there too.
function(cuferry_place_files name from dir)
  get_filename_component(from "${from}" ABSOLUTE)
  list(TRANSFORM ARGN PREPEND "${from}/" OUTPUT_VARIABLE globs)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${from}" ${globs})
  set(place "${PROJECT_BINARY_DIR}/${dir}")
  list(TRANSFORM files PREPEND "${from}/" OUTPUT_VARIABLE originals)
  list(TRANSFORM files PREPEND "${place}/" OUTPUT_VARIABLE copies)
  # There are hundreds of files, so one process copies all of a subfolder's.
  set(subfolders)
  foreach(file IN LISTS files)
    get_filename_component(subfolder "./${file}" DIRECTORY)
    list(APPEND subfolders "${subfolder}")
    list(APPEND "files_in_${subfolder}" "${from}/${file}")
  endforeach()
  list(REMOVE_DUPLICATES subfolders)
  set(commands)
  foreach(subfolder IN LISTS subfolders)
    file(MAKE_DIRECTORY "${place}/${subfolder}")
    list(APPEND commands
      COMMAND "${CMAKE_COMMAND}" -E copy_if_different ${files_in_${subfolder}} "${place}/${subfolder}")
    install(FILES ${files_in_${subfolder}} DESTINATION "${dir}/${subfolder}")
  endforeach()
  add_custom_command(OUTPUT ${name}.stamp BYPRODUCTS ${copies} DEPENDS ${originals} COMMENT "Copying ${name}" VERBATIM
    ${commands} COMMAND "${CMAKE_COMMAND}" -E touch ${name}.stamp)
  add_custom_target(${name} ALL DEPENDS ${name}.stamp)
endfunction()
