# The manual's place in an installed tree, and the .deb that `cpack` makes.

install(FILES README.md README.zh.md CHANGELOG.md LICENSE DESTINATION share/doc/cuferry)
install(DIRECTORY docs DESTINATION share/doc/cuferry)

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The cuferry project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "nvcc look-alike that builds CUDA projects, unmodified, for other hardware")
# The tree has a toolkits/ at its top, which does not belong in /usr.
set(CPACK_PACKAGING_INSTALL_PREFIX /opt/cuferry)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/PackageLinks.cmake")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
# CPack would ask dpkg, which answers for the machine that builds.
set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE amd64)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
  set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE arm64)
endif()
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++, binutils")
if(CUFERRY_WITH_LLVM)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", clang-22, lld-22, libclang-cpp22")
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "bubblewrap, libopenblas-dev")
include(CPack)
