# NCCL, over RCCL. It lies apart from the other libraries, since only a toolkit whose SDK has RCCL may show it.
# Over HIP's headers, streams are HIP's own, so programs link RCCL itself and need only the header.

if(TARGET amd_cudart_static)
  cuferry_library_objects(cuferry_nccl nccl.cpp)
  target_include_directories(cuferry_nccl PRIVATE "${CUFERRY_API_DIR}/nccl/include")
  cuferry_library_archive(nccl amd ${CUFERRY_PRIVATE_DIR}/nccl/lib64 libcudart_static.a
    cuferry_nccl cuferry_libraries_loader cuferry_libraries_amd)
endif()
install(DIRECTORY "${CUFERRY_API_DIR}/nccl" DESTINATION ${CUFERRY_PRIVATE_DIR})

# The tests build the mock. This tells the linter how.
cuferry_library_objects(mock_rccl EXCLUDE_FROM_ALL "${PROJECT_SOURCE_DIR}/test/mocks/rccl.cpp")
target_include_directories(mock_rccl PRIVATE "${CUFERRY_API_DIR}/nccl/include")
