file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(cuferry_lowering_cpu STATIC ${sources} ../compat/keep_lockstep.cpp ../compat/pause_before_late_writes.cpp
            ../compat/step_gangs.cpp ../compat/step_racing_accesses.cpp)
target_link_libraries(cuferry_lowering_cpu PUBLIC cuferry_lowering_common)
set_target_properties(cuferry_lowering_cpu PROPERTIES UNITY_BUILD ON)
