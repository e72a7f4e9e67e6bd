# What `cmake --install` and CPack deliver. Scripts, demos and fonts are inside the executable.

include(CMakePackageConfigHelpers)

set(package_sources "${CMAKE_CURRENT_LIST_DIR}/package")
set(package_files "${PROJECT_BINARY_DIR}/package_files")
set(cmake_folder "${CMAKE_INSTALL_LIBDIR}/cmake/Sinew")

install(TARGETS sinew_library EXPORT SinewTargets)
if(NOT SINEW_IMPORT)
  set(without_import PATTERN import EXCLUDE)
endif()
install(DIRECTORY runtime/include/sinew TYPE INCLUDE ${without_import})
install(EXPORT SinewTargets NAMESPACE Sinew:: DESTINATION "${cmake_folder}")
write_basic_package_version_file("${package_files}/SinewConfigVersion.cmake" COMPATIBILITY SameMinorVersion)
install(FILES "${package_sources}/SinewConfig.cmake" "${package_files}/SinewConfigVersion.cmake" DESTINATION "${cmake_folder}")

# Relative, so that the tarball works wherever it is unpacked.
file(RELATIVE_PATH pc_include "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
if(SINEW_IMPORT)
  set(pc_requires "libcjson stb")
  list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE pc_libraries)
endif()
configure_file("${package_sources}/sinew.pc.in" "${package_files}/sinew.pc" @ONLY)
install(FILES "${package_files}/sinew.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

set(CMAKE_INSTALL_DOCDIR "${CMAKE_INSTALL_DATAROOTDIR}/doc/sinew")
install(FILES LICENSE README.md TYPE DOC OPTIONAL)
install(DIRECTORY docs TYPE DOC)

if(TARGET sinew_command)
  install(TARGETS sinew_command)
  configure_file("${package_sources}/sinew.1.in" "${package_files}/sinew.1" @ONLY)
  install(FILES "${package_files}/sinew.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
  install(FILES "${package_sources}/completion.bash" RENAME sinew
    DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
  # Those that `./dev runtimes` has built by the time of the install.
  install(DIRECTORY "${PROJECT_BINARY_DIR}/runtimes/" DESTINATION "${CMAKE_INSTALL_LIBEXECDIR}/sinew" USE_SOURCE_PERMISSIONS OPTIONAL)
  configure_file("${package_sources}/windows/zip.cmake.in" "${package_files}/windows_zip.cmake" @ONLY)
endif()

set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_NAME sinew)
set(CPACK_PACKAGE_FILE_NAME "sinew-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_VENDOR "The Sinew contributors")
set(CPACK_PACKAGE_CONTACT "The Sinew contributors")
set(CPACK_PACKAGE_DESCRIPTION "Runs games written in Lua, with live editing, rewind and replays.\nIt includes libsinew, the simulation as a C library.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded as they are needed, so dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgl1, libegl1")
string(REGEX MATCH "^[0-9]+" assimp_major "${ASSIMP_VERSION}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libassimp${assimp_major}")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libcjson-dev, libstb-dev")
include(CPack)
