# macOS on ARM64, through zig cc, which has the headers and symbols of its C library. MACOS_PREFIX is what
# `./dev ports` lays out in place of Homebrew. The result shows that Sinew compiles and links, and cannot be run.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES MACOS_PREFIX)
set(CMAKE_C_COMPILER "${MACOS_PREFIX}/bin/cc")
set(CMAKE_CXX_COMPILER "${MACOS_PREFIX}/bin/c++")
set(CMAKE_AR "${MACOS_PREFIX}/bin/ar" CACHE FILEPATH "")
set(CMAKE_RANLIB "${MACOS_PREFIX}/bin/ranlib" CACHE FILEPATH "")
set(CMAKE_INSTALL_NAME_TOOL /bin/false CACHE FILEPATH "") # CMake wants one, and nothing is installed
set(CMAKE_FIND_ROOT_PATH "${MACOS_PREFIX}")
set(CMAKE_PREFIX_PATH /)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(PKG_CONFIG_USE_CMAKE_PREFIX_PATH OFF)
set(ENV{PKG_CONFIG_LIBDIR} "${MACOS_PREFIX}/lib/pkgconfig")
