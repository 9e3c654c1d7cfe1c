add_library(cuferry_cpu_execution OBJECT
  block_scheduler.cpp contest.cpp execution.cpp fault_guard.cpp processor_${CMAKE_SYSTEM_PROCESSOR}.cpp
  resident_block.cpp sum_table.cpp worker.cpp worker_pool.cpp)
set_target_properties(cuferry_cpu_execution PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
  UNITY_BUILD ON)
target_link_libraries(cuferry_cpu_execution PUBLIC Threads::Threads)
