# Tuning: the options and LLVM passes that make clang's NVPTX code as fast as nvcc's.

cuferry_place_files(tuning_configuration . ${CUFERRY_PRIVATE_DIR} *.cfg)

# Loading all of LLVM would take several times as long as this tool's work.
find_library(CUFERRY_LLVM_SUPPORT LLVMSupport PATHS "${CUFERRY_LLVM_libdir}" NO_DEFAULT_PATH REQUIRED)
find_library(CUFERRY_LLVM_DEMANGLE LLVMDemangle PATHS "${CUFERRY_LLVM_libdir}" NO_DEFAULT_PATH REQUIRED)
add_executable(cuferry-fix-ptx ptx/fix_up.cpp ptx/tool.cpp)
target_link_libraries(cuferry-fix-ptx PRIVATE
  cuferry_ptx_syntax "${CUFERRY_LLVM_SUPPORT}" "${CUFERRY_LLVM_DEMANGLE}" Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(cuferry-fix-ptx PROPERTIES UNITY_BUILD ON)
cuferry_place_target(cuferry-fix-ptx ${CUFERRY_PRIVATE_DIR})

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cuferry_tuning MODULE ${sources})
target_link_libraries(cuferry_tuning PRIVATE cuferry_ptx_syntax cuferry::llvm)
set_target_properties(cuferry_tuning PROPERTIES PREFIX "" OUTPUT_NAME cuferry-tuning CXX_VISIBILITY_PRESET hidden
  UNITY_BUILD ON)
cuferry_place_target(cuferry_tuning ${CUFERRY_PRIVATE_DIR})

# In the dialect's library, it shares one reading of clang's headers. It runs only where -add-plugin names it.
target_sources(cuferry-dialect PRIVATE frontend/trust_casts.cpp)
