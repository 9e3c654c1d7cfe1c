# Links upstream Thrust, CUB and libcu++ into our include folder, where CUDA 12 has them.

find_path(CUFERRY_CCCL_INCLUDE cuda/std/__cccl/version.h DOC "The include folder of CCCL 3.0" NO_DEFAULT_PATH
  PATHS "$ENV{HOME}/.local/share/cuferry/deps/cccl/include" /opt/cuferry/deps/cccl/include "$ENV{CONDA_PREFIX}/include")
if(NOT CUFERRY_CCCL_INCLUDE)
  message(STATUS "CCCL was not found, so target cpu has no Thrust, CUB or libcu++. scripts/setup installs it.")
  return()
endif()

# These are under NVIDIA's own licence, for its GPUs alone.
set(proprietary cuda/annotated_ptr cuda/pipeline cuda/std/detail/__access_property cuda/std/detail/__annotated_ptr)

# These paste the word THRUST or CUB into a namespace's name, which a project's -DTHRUST breaks. A copy has another word.
set(mended thrust/detail/config/namespace.h cub/util_namespace.cuh)

# These lack names that CUDA 12 has. A copy ends by including our file of the same name.
set(extended cub/cub.cuh cub/thread/thread_operators.cuh thrust/functional.h)
list(APPEND mended ${extended})

# Links a folder whole if it can, and else entry by entry.
function(cuferry_link_cccl path)
  set(link "${PROJECT_BINARY_DIR}/${CUFERRY_PRIVATE_DIR}/include/${path}")
  get_filename_component(parent "${path}" DIRECTORY)
  if(path IN_LIST proprietary)
    return()
  endif()
  # What is written here must not go through a link that an earlier build made.
  if(IS_SYMLINK "${link}")
    file(REMOVE "${link}")
  endif()
  if(path IN_LIST mended)
    file(READ "${CUFERRY_CCCL_INCLUDE}/${path}" text)
    string(REGEX REPLACE "SPLICE_WITH\\(_, (THRUST|CUB)," "SPLICE_WITH(_, \\1_V," text "${text}")
    if(path IN_LIST extended)
      get_filename_component(name "${path}" NAME)
      string(REGEX MATCH "^[a-z]+" library "${path}")
      string(APPEND text "\n#include <cuferry/${library}/${name}>\n")
    endif()
    file(WRITE "${link}" "${text}")
    install(FILES "${link}" DESTINATION "${CUFERRY_PRIVATE_DIR}/include/${parent}")
  elseif(";${proprietary};${mended}" MATCHES ";${path}/")
    file(GLOB entries RELATIVE "${CUFERRY_CCCL_INCLUDE}" "${CUFERRY_CCCL_INCLUDE}/${path}/*")
    foreach(entry IN LISTS entries)
      cuferry_link_cccl("${entry}")
    endforeach()
  else()
    file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${CUFERRY_PRIVATE_DIR}/include/${parent}")
    file(CREATE_LINK "${CUFERRY_CCCL_INCLUDE}/${path}" "${link}" SYMBOLIC)
    set(kind FILES)
    if(IS_DIRECTORY "${link}")
      set(kind DIRECTORY)
    endif()
    # An installed tree has copies, since it may go to another machine.
    install(${kind} "${CUFERRY_CCCL_INCLUDE}/${path}" DESTINATION "${CUFERRY_PRIVATE_DIR}/include/${parent}")
  endif()
endfunction()

# Build files that were written for CUDA 13 name the same folders below include/cccl.
set(later_place "${CUFERRY_PRIVATE_DIR}/include/cccl")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${later_place}")
foreach(library cub cuda nv thrust)
  cuferry_link_cccl(${library})
  file(CREATE_LINK ../${library} "${PROJECT_BINARY_DIR}/${later_place}/${library}" SYMBOLIC)
endforeach()
install(DIRECTORY "${PROJECT_BINARY_DIR}/${later_place}" DESTINATION "${CUFERRY_PRIVATE_DIR}/include")

# For find_package(Thrust) and its kin. They look for the headers three folders up, so toolkits have them in share/cmake.
set(package_folder "${PROJECT_BINARY_DIR}/${CUFERRY_PRIVATE_DIR}/cmake")
file(GLOB packages "${CUFERRY_CCCL_INCLUDE}/../lib*/cmake/*")
list(FILTER packages INCLUDE REGEX "/(cccl|cub|libcudacxx|thrust)$")
file(REMOVE_RECURSE "${package_folder}")
file(COPY ${packages} DESTINATION "${package_folder}")
file(APPEND "${package_folder}/libcudacxx/libcudacxx-config.cmake" [[

# Added by cuferry: CUDA 12's CCCL took C++14, and this one does not.
foreach(_cuferry_feature cxx_std_17 cuda_std_17)
  if("${CMAKE_CXX_COMPILE_FEATURES};${CMAKE_CUDA_COMPILE_FEATURES}" MATCHES ${_cuferry_feature})
    target_compile_features(_libcudacxx_libcudacxx INTERFACE ${_cuferry_feature})
  endif()
endforeach()
]])
install(DIRECTORY "${package_folder}" DESTINATION ${CUFERRY_PRIVATE_DIR})
