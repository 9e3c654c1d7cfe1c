# Loaded through CMAKE_TOOLCHAIN_FILE, which env.sh sets. It chooses no compiler and no system: it puts the
# shims beside it on the module path, and loads the toolchain file that the user had before.

# Cached, so that a later run from another shell configures the same build.
if(NOT DEFINED CUFERRY_USER_TOOLCHAIN_FILE)
  set(CUFERRY_USER_TOOLCHAIN_FILE "$ENV{CUFERRY_SAVED_CMAKE_TOOLCHAIN_FILE}"
    CACHE FILEPATH "A toolchain file to load besides cuferry's")
endif()
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CUFERRY_USER_TOOLCHAIN_FILE)
if(CUFERRY_USER_TOOLCHAIN_FILE)
  include("${CUFERRY_USER_TOOLCHAIN_FILE}")
endif()

list(FIND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}" _cuferry_position)
if(_cuferry_position EQUAL -1)
  list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
  # CMake takes the toolkit's libraries for the system's, and would leave a program unable to find them.
  get_filename_component(_cuferry_libraries "${CMAKE_CURRENT_LIST_DIR}/../../../lib64" ABSOLUTE)
  list(APPEND CMAKE_BUILD_RPATH "${_cuferry_libraries}")
endif()
unset(_cuferry_position)

include("${CMAKE_CURRENT_LIST_DIR}/ToolkitSearch.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/TianshuVariables.cmake")
