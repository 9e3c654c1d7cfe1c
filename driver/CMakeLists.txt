# From arguments and configuration to a plan. It starts no process.
file(GLOB sources CONFIGURE_DEPENDS support/*.cpp parse/*.cpp config/*.cpp plan/*.cpp)
add_library(cuferry_planning STATIC ${sources})
target_compile_definitions(cuferry_planning PRIVATE CUFERRY_LLVM_BINDIR="${CUFERRY_LLVM_bindir}")
target_include_directories(cuferry_planning SYSTEM PRIVATE "${CUFERRY_XXHASH_INCLUDE}")
target_link_libraries(cuferry_planning PUBLIC nlohmann_json::nlohmann_json)

file(GLOB sources CONFIGURE_DEPENDS run/*.cpp steps/*.cpp cache/*.cpp remote/*.cpp toolkit/*.cpp jit/*.cpp profile/*.cpp commands/*.cpp)
list(FILTER sources EXCLUDE REGEX "/(launcher|worker)\\.cpp$")
add_library(cuferry_driver STATIC ${sources})
target_compile_definitions(cuferry_driver PUBLIC CUFERRY_VERSION="${PROJECT_VERSION}" PRIVATE BOOST_PROCESS_USE_STD_FS)
target_link_libraries(cuferry_driver PUBLIC cuferry_planning cuferry::boost)
set_target_properties(cuferry_planning cuferry_driver PROPERTIES UNITY_BUILD ON)

add_executable(cuferry main.cpp)
add_executable(cuferry-worker remote/worker.cpp)
foreach(program cuferry cuferry-worker)
  target_link_libraries(${program} PRIVATE cuferry_driver)
  # Loading the C++ library would take longer than all else that the driver does.
  target_link_options(${program} PRIVATE -static-libstdc++ -static-libgcc)
  cuferry_place_target(${program} bin)
endforeach()

add_executable(launcher toolkit/launcher.cpp)
target_link_options(launcher PRIVATE LINKER:--as-needed)
cuferry_place_target(launcher ${CUFERRY_PRIVATE_DIR})

cuferry_place_files(placeholder steps ${CUFERRY_PRIVATE_DIR} placeholder.image ccache-notice.h native-probe.h)
cuferry_place_files(empty_source cache ${CUFERRY_PRIVATE_DIR} empty.cu)
cuferry_place_files(self_test self-tests share/cuferry/self-tests *.cu *.cuh)
foreach(folder flagmaps toolchains cmake-modules)
  cuferry_place_files(${folder} ../${folder} share/cuferry/${folder} *.json *.cmake)
endforeach()

set(old_cmake share/cuferry/cmake-modules/bin)
configure_file(../cmake-modules/bin/cmake "${PROJECT_BINARY_DIR}/${old_cmake}/cmake" COPYONLY)
install(PROGRAMS ../cmake-modules/bin/cmake DESTINATION ${old_cmake})

foreach(page "cuferry.1;man/man1/cuferry.1" "completion.bash;bash-completion/completions/cuferry"
    "completion.zsh;zsh/vendor-completions/_cuferry")
  list(POP_FRONT page source place)
  configure_file(manual/${source} "${PROJECT_BINARY_DIR}/share/${place}" COPYONLY)
  get_filename_component(folder "share/${place}" DIRECTORY)
  install(FILES "${PROJECT_BINARY_DIR}/share/${place}" DESTINATION ${folder})
endforeach()

set(path_to_prefix .)
configure_file(env.sh.in "${PROJECT_BINARY_DIR}/env.sh" @ONLY)
set(path_to_prefix ../..)
configure_file(env.sh.in "${PROJECT_BINARY_DIR}/share/cuferry/env.sh" @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/share/cuferry/env.sh" DESTINATION share/cuferry)

file(GLOB toolchain_files CONFIGURE_DEPENDS ../toolchains/*.json)
# A toolkit has a link for each of these.
file(GLOB_RECURSE vendor_headers CONFIGURE_DEPENDS ../vendors/*.h)
add_custom_command(OUTPUT toolkits.stamp DEPENDS cuferry launcher ${toolchain_files} ${vendor_headers}
  COMMENT "Making toolkits" VERBATIM
  COMMAND cuferry step ship-toolkits
  COMMAND "${CMAKE_COMMAND}" -E touch toolkits.stamp)
add_custom_target(toolkits ALL DEPENDS toolkits.stamp)
add_dependencies(toolkits placeholder self_test flagmaps toolchains cmake-modules)
# A toolkit links only to what exists, and the libraries may be built later.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${CUFERRY_PRIVATE_DIR}/include" "${PROJECT_BINARY_DIR}/${CUFERRY_PRIVATE_DIR}/cpu")
# With no LLVM and no SDK there are none, and the tree must still install.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/toolkits")
install(DIRECTORY "${PROJECT_BINARY_DIR}/toolkits" DESTINATION . USE_SOURCE_PERMISSIONS)

cuferry_unit_test(driver_test FOLDER driver LIBRARIES cuferry_driver)
