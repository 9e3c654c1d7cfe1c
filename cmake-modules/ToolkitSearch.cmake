# Off NVIDIA, keeps the find commands out of an installed CUDA, whose libraries the target cannot use, and lets them find
# this toolkit instead. CMake passes over a folder only if its very spelling is on the list to ignore, after
# PATH_SUFFIXES have been added, so every folder of such a toolkit is listed, under each of its names.

# A project may ask for policies that are older than these functions need.
cmake_policy(PUSH)
cmake_policy(VERSION 3.16)

# The folders that hold a CUDA toolkit and nothing else.
function(_cuferry_installed_toolkits result)
  file(GLOB roots /usr/local/cuda /usr/local/cuda-[0-9]* /opt/cuda /opt/cuda-[0-9]* /usr/lib/cuda)
  string(REGEX REPLACE "/bin/?(:|$)" ";" candidates "$ENV{PATH}")
  string(REPLACE ":" ";" candidates "${candidates}")
  foreach(name CUDA_HOME CUDA_PATH CUDA_ROOT CUDAToolkit_ROOT CUDATOOLKIT_ROOT CUDA_TOOLKIT_ROOT_DIR CUDA_TOOLKIT_ROOT
      CUDA_TOOLKIT_PATH CUDA_INSTALL_PATH CUDA_DIR CUDATOOLKIT_HOME)
    list(APPEND candidates "$ENV{${name}}" "$ENV{CUFERRY_SAVED_${name}}")
  endforeach()
  list(FILTER candidates INCLUDE REGEX "^/")
  foreach(folder IN LISTS candidates)
    get_filename_component(folder "${folder}" ABSOLUTE)
    get_filename_component(real "${folder}" REALPATH)
    if(EXISTS "${folder}/conda-meta")
      file(GLOB own "${folder}/targets/*-linux")
      list(APPEND roots ${own})
    elseif(NOT real MATCHES "^/(usr(/local)?)?$" AND NOT EXISTS "${folder}/toolkit.json"
        AND (EXISTS "${folder}/include/cuda_runtime.h" OR EXISTS "${folder}/nvvm"))
      list(APPEND roots "${folder}")
    endif()
  endforeach()
  list(REMOVE_DUPLICATES roots)
  set(${result} "${roots}" PARENT_SCOPE)
endfunction()

# The folders of CUFERRY_HIDDEN_TOOLKITS, but for the folders in `kept` and all below them.
function(_cuferry_hidden_folders result kept)
  set(names)
  foreach(root IN LISTS CUFERRY_HIDDEN_TOOLKITS)
    get_filename_component(root "${root}" ABSOLUTE)
    get_filename_component(real "${root}" REALPATH)
    # Under `cuferry run`, /usr/local/cuda is ours.
    if(IS_DIRECTORY "${real}" AND NOT EXISTS "${real}/toolkit.json")
      list(APPEND names "${root}" "${real}")
    endif()
  endforeach()
  list(REMOVE_DUPLICATES names)

  set(pruned -false)
  foreach(folder IN LISTS kept)
    if(NOT IS_DIRECTORY "${folder}")
      continue()
    endif()
    list(APPEND pruned -o -samefile "${folder}")
    get_filename_component(folder "${folder}" REALPATH)
    foreach(name IN LISTS names)
      get_filename_component(real "${name}" REALPATH)
      string(FIND "${real}/" "${folder}/" place)
      if(place EQUAL 0)
        list(REMOVE_ITEM names "${name}")
      endif()
    endforeach()
  endforeach()

  set(folders)
  foreach(name IN LISTS names)
    # The profilers have thousands of folders, and each item slows every search.
    execute_process(OUTPUT_VARIABLE below ERROR_QUIET
      COMMAND find -L "${name}" "(" ${pruned} ")" -prune -o -type d -print -path "${name}/nsight*" -prune)
    # A suffix such as ../lib64 is not made plain first.
    set(detours)
    foreach(detour . bin/.. include/.. lib/.. lib64/..)
      list(APPEND detours "${name}/${detour}")
    endforeach()
    execute_process(OUTPUT_VARIABLE beside ERROR_QUIET
      COMMAND find -L ${detours} -maxdepth 2 "(" ${pruned} ")" -prune -o -type d -print)
    string(APPEND folders "${below}${beside}")
  endforeach()
  # A bracket in a name would join the list's items.
  string(REGEX REPLACE "[^\n]*[][][^\n]*\n" "" folders "${folders}")
  string(STRIP "${folders}" folders)
  string(REPLACE "\n" ";" folders "${folders}")
  set(${result} "${folders}" PARENT_SCOPE)
endfunction()

# Runs once the project has been read. So `if(TARGET CUDA::nvjpeg)` was false, and yet a project that names the target
# without a test is generated, and fails only in the link that needs it.
function(_cuferry_define_absent_libraries)
  get_property(folder GLOBAL PROPERTY CUFERRY_PLACEHOLDERS)
  file(GLOB files "${folder}/lib*")
  foreach(file IN LISTS files)
    string(REGEX REPLACE "^.*/lib([^/.]+)\\.[a-z]+$" "CUDA::\\1" name "${file}")
    string(REPLACE "-" "_" name "${name}")
    if(NOT TARGET ${name})
      add_library(${name} UNKNOWN IMPORTED GLOBAL)
      set_target_properties(${name} PROPERTIES IMPORTED_LOCATION "${file}")
    endif()
  endforeach()
endfunction()

function(_cuferry_direct_searches toolkit)
  file(READ "${toolkit}/toolkit.json" manifest)
  # Only a toolkit for NVIDIA's GPUs lists compute capabilities.
  if(NOT manifest MATCHES "\"capabilities\": \\[\\]" OR "${toolkit}" IN_LIST CMAKE_SYSTEM_PREFIX_PATH)
    return()
  endif()
  string(REGEX MATCH "\"sdk\": \"([^\n]*)\"" sdk "${manifest}")
  set(sdk "${CMAKE_MATCH_1}")

  # Cached, so that a later run from another shell configures the same build.
  if(NOT DEFINED CUFERRY_HIDDEN_TOOLKITS)
    _cuferry_installed_toolkits(roots)
    set(CUFERRY_HIDDEN_TOOLKITS "${roots}" CACHE STRING "CUDA toolkits that the find commands pass over")
  endif()
  # Debian's hipcc makes all of /usr the SDK.
  string(REGEX REPLACE "^/usr(/local)?$" "" sdk "${sdk}")
  _cuferry_hidden_folders(hidden "${sdk};${toolkit};${CMAKE_SOURCE_DIR};${CMAKE_BINARY_DIR}")

  if(NOT CMAKE_VERSION VERSION_LESS 3.19)
    set(placeholders "${toolkit}/lib64/nvidia/current")
    get_filename_component(real "${placeholders}" REALPATH)
    list(APPEND hidden "${placeholders}" "${real}")
    set_property(GLOBAL PROPERTY CUFERRY_PLACEHOLDERS "${placeholders}")
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _cuferry_define_absent_libraries)
  endif()
  set(CMAKE_SYSTEM_IGNORE_PATH ${CMAKE_SYSTEM_IGNORE_PATH} ${hidden} PARENT_SCOPE)
  # Debian's CMake looks in no prefix's lib64, but it does look in a prefix itself.
  set(CMAKE_SYSTEM_PREFIX_PATH "${toolkit}" "${toolkit}/lib64" ${CMAKE_SYSTEM_PREFIX_PATH} PARENT_SCOPE)
endfunction()

get_filename_component(_cuferry_toolkit "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
get_property(_cuferry_is_trial GLOBAL PROPERTY IN_TRY_COMPILE)
if(EXISTS "${_cuferry_toolkit}/toolkit.json" AND NOT _cuferry_is_trial AND NOT CMAKE_SCRIPT_MODE_FILE)
  _cuferry_direct_searches("${_cuferry_toolkit}")
endif()
unset(_cuferry_toolkit)
unset(_cuferry_is_trial)

cmake_policy(POP)
