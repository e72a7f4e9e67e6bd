# Each library becomes a target named Library::NAME. They come from the system, where `./dev` knows the package names,
# or else from a build of targets/libraries/ that SINEW_LIBRARIES names.

find_package(Threads REQUIRED)

if(SINEW_LIBRARIES)
  include("${SINEW_LIBRARIES}/libraries.cmake")
  include("${SINEW_LIBRARIES}/versions.cmake")
  set(XXHASH_INCLUDE_DIR "${SINEW_LIBRARIES}/include")
  set(CGLM_INCLUDE_DIR "${SINEW_LIBRARIES}/include")
  add_compile_options(-ffunction-sections -fdata-sections)
  if(NOT EMSCRIPTEN) # which does both by itself
    add_link_options(LINKER:--gc-sections -s)
  endif()
endif()

function(sinew_find_library name module)
  if(NOT TARGET Library::${name})
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(${name} REQUIRED IMPORTED_TARGET ${module})
    add_library(Library::${name} ALIAS PkgConfig::${name})
  endif()
endfunction()

find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
include_directories(SYSTEM ${XXHASH_INCLUDE_DIR})

if(SINEW_IMPORT)
  sinew_find_library(CJSON libcjson)
  sinew_find_library(STB stb)
  sinew_find_library(ASSIMP assimp)
endif()

if(SINEW_COMMAND)
  find_path(CGLM_INCLUDE_DIR cglm/cglm.h REQUIRED)
  include_directories(SYSTEM ${CGLM_INCLUDE_DIR})
  sinew_find_library(SDL2 sdl2>=2.24)
  sinew_find_library(VORBIS vorbisfile)
  sinew_find_library(SNDFILE sndfile)
  sinew_find_library(FREETYPE freetype2)
  sinew_find_library(HARFBUZZ harfbuzz)
  find_path(DEJAVU_DIR DejaVuSansMono.ttf REQUIRED DOC "Folder with DejaVuSans.ttf and DejaVuSansMono.ttf"
    PATHS /usr/share/fonts /usr/local/share/fonts /Library/Fonts "$ENV{HOME}/Library/Fonts" PATH_SUFFIXES truetype/dejavu dejavu TTF truetype
    NO_CMAKE_FIND_ROOT_PATH)
  include("${CMAKE_CURRENT_LIST_DIR}/lua.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/recast.cmake")
endif()
include("${CMAKE_CURRENT_LIST_DIR}/decoders.cmake")

if(SINEW_TESTS)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
endif()
