# What keeps the build short. The headers of LLVM, clang, Boost and the C++ library, and the templates in them, take far
# longer to compile than our files do. So each larger target is one unity build, and the rest share precompiled headers.

# A compiler cache is a sign of work on cuferry itself, and ccache does not keep what uses a precompiled header.
string(COMPARE NOTEQUAL "${CMAKE_CXX_COMPILER_LAUNCHER}" "" has_launcher)
option(CUFERRY_INCREMENTAL "Make the build after an edit short, and the first build longer" ${has_launcher})
if(CUFERRY_INCREMENTAL)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 14)
else()
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
endif()

# With Makefiles, a static library would otherwise wait for those that it calls.
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)

# Most of our code spends its time in LLVM, in other programs or in other libraries. A user's own level is kept.
string(REPLACE "-O3" "-O1" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

# cuferry_optimise(TARGET...): users' programs spend their time in these targets.
function(cuferry_optimise)
  if("$CACHE{CMAKE_CXX_FLAGS_RELEASE}" MATCHES "-O3")
    foreach(target IN LISTS ARGN)
      target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O2>)
    endforeach()
    # g++ 12 crashes on a header that was precompiled at another level.
    set_target_properties(${ARGN} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
  endif()
endfunction()

# cuferry_precompile(NAME TARGET...): the targets start from cmake/precompiled/NAME.hpp, which is compiled once.
function(cuferry_precompile name)
  if(CUFERRY_INCREMENTAL)
    return()
  endif()
  if(NOT TARGET precompiled_${name})
    file(CONFIGURE OUTPUT precompiled_${name}.cpp CONTENT "")
    add_library(precompiled_${name} OBJECT "${CMAKE_CURRENT_BINARY_DIR}/precompiled_${name}.cpp")
    target_precompile_headers(precompiled_${name} PRIVATE
      "$<$<COMPILE_LANGUAGE:CXX>:${PROJECT_SOURCE_DIR}/cmake/precompiled/${name}.hpp>")
    # A precompiled header serves only code of its own kind, and some of these targets are shared libraries.
    target_compile_options(precompiled_${name} PRIVATE -fPIC)
  endif()
  foreach(target IN LISTS ARGN)
    target_precompile_headers(${target} REUSE_FROM precompiled_${name})
    target_compile_options(${target} PRIVATE -fPIC)
  endforeach()
endfunction()
