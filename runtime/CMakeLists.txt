# Our CUDA headers, and the libraries behind them.

cuferry_place_files(runtime_headers include ${CUFERRY_PRIVATE_DIR}/include *)
configure_file(frontend.cfg "${PROJECT_BINARY_DIR}/${CUFERRY_PRIVATE_DIR}/frontend.cfg" COPYONLY)
install(FILES frontend.cfg DESTINATION ${CUFERRY_PRIVATE_DIR})

if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/cpu/execution/CMakeLists.txt")
  add_subdirectory(cpu/execution)
endif()
