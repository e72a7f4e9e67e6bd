# Everything comes from the system. `./dev` knows the package names.

find_package(Threads REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
include_directories(SYSTEM ${XXHASH_INCLUDE_DIR})

if(SINEW_IMPORT OR SINEW_TESTS)
  find_package(PkgConfig REQUIRED)
endif()

if(SINEW_IMPORT)
  pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)
  pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
  pkg_check_modules(ASSIMP REQUIRED IMPORTED_TARGET assimp)
endif()

if(SINEW_COMMAND)
  find_path(CGLM_INCLUDE_DIR cglm/cglm.h REQUIRED)
  include_directories(SYSTEM ${CGLM_INCLUDE_DIR})
  pkg_check_modules(SDL2 REQUIRED IMPORTED_TARGET sdl2>=2.24)
  pkg_check_modules(VORBIS REQUIRED IMPORTED_TARGET vorbisfile)
  pkg_check_modules(FREETYPE REQUIRED IMPORTED_TARGET freetype2)
  find_path(DEJAVU_DIR DejaVuSansMono.ttf REQUIRED DOC "Folder with DejaVuSans.ttf and DejaVuSansMono.ttf"
    PATHS /usr/share/fonts /usr/local/share/fonts /Library/Fonts "$ENV{HOME}/Library/Fonts" PATH_SUFFIXES truetype/dejavu dejavu TTF truetype)

  add_library(sinew_lua INTERFACE)
  if(SINEW_SHARED_LUA)
    target_include_directories(sinew_lua SYSTEM INTERFACE "${SINEW_SHARED_LUA}/include")
    target_sources(sinew_lua INTERFACE "${PROJECT_SOURCE_DIR}/cmake/shared_lua.c")
    # A copy, because the prefix also has its own versions of the system's libraries.
    set(library "${PROJECT_BINARY_DIR}/lua/liblua.so.5.4")
    configure_file("${SINEW_SHARED_LUA}/lib/liblua.so.5.4" "${library}" COPYONLY)
    target_link_libraries(sinew_lua INTERFACE "${library}" m ${CMAKE_DL_LIBS})
  else()
    # Linked statically, so that the linker can point its `^` at our own pow, tell the hooks which coroutine
    # is running, and have serial numbers printed in place of addresses.
    pkg_search_module(LUA REQUIRED lua5.4 lua-5.4 lua54 lua>=5.4)
    find_library(LUA_STATIC_LIBRARY NAMES liblua5.4.a liblua54.a liblua.a HINTS ${LUA_LIBRARY_DIRS} REQUIRED)
    target_include_directories(sinew_lua SYSTEM INTERFACE ${LUA_INCLUDE_DIRS})
    foreach(symbol pow lua_resume lua_resetthread lua_closethread lua_topointer)
      target_link_options(sinew_lua INTERFACE "LINKER:--wrap=${symbol},--undefined=__wrap_${symbol}")
    endforeach()
    target_link_libraries(sinew_lua INTERFACE ${LUA_STATIC_LIBRARY} m ${CMAKE_DL_LIBS})
  endif()
endif()

if(SINEW_TESTS)
  pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
endif()
