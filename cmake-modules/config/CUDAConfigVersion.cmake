# As with FindCUDA, any version at least as new as the one asked for will do.

get_filename_component(version_file "${CMAKE_CURRENT_LIST_DIR}/../../../version.txt" ABSOLUTE)
file(READ "${version_file}" version_text)
string(REGEX MATCH "[0-9]+\\.[0-9]+" PACKAGE_VERSION "${version_text}")
if(NOT PACKAGE_VERSION VERSION_LESS PACKAGE_FIND_VERSION)
  set(PACKAGE_VERSION_COMPATIBLE TRUE)
endif()
if(PACKAGE_VERSION VERSION_EQUAL PACKAGE_FIND_VERSION)
  set(PACKAGE_VERSION_EXACT TRUE)
endif()
