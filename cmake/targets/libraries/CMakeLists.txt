# The libraries that a runtime carries inside it, each as small as Sinew's use of it allows. `./dev runtimes` builds
# this once for each target, outside the checkout, and gives the folder to Sinew's own build as SINEW_LIBRARIES.
cmake_minimum_required(VERSION 3.22)
project(SinewLibraries LANGUAGES C CXX)

set(SOURCES "" CACHE PATH "The folder with Debian's source packages, unpacked under their names")
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW) # a variable overrides an option of its name
set(BUILD_SHARED_LIBS OFF)
add_compile_options(-w -ffunction-sections -fdata-sections -ffp-contract=off)

set(headers "${PROJECT_BINARY_DIR}/include")

function(add_licence name file)
  configure_file("${file}" "${PROJECT_BINARY_DIR}/licences/${name}" COPYONLY)
endfunction()

function(turn_off prefix)
  foreach(name IN LISTS ARGN)
    set(${prefix}${name} OFF CACHE BOOL "" FORCE)
  endforeach()
endfunction()

# These are only headers, and the same for every target. A cross compiler must not see the rest of /usr/include.
file(COPY /usr/include/cglm /usr/include/xxhash.h /usr/include/stb/stb_image.h /usr/include/stb/stb_image_write.h
  DESTINATION "${headers}")
file(CONFIGURE OUTPUT stb.c CONTENT [[
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image.h>
#include <stb_image_write.h>
]])
add_library(STB STATIC "${PROJECT_BINARY_DIR}/stb.c")
target_include_directories(STB PUBLIC "${headers}")
add_licence(stb /usr/share/doc/libstb-dev/copyright)

file(COPY "${SOURCES}/cjson/cJSON.h" DESTINATION "${headers}")
file(COPY "${SOURCES}/cjson/cJSON.h" DESTINATION "${headers}/cjson")
add_library(CJSON STATIC "${SOURCES}/cjson/cJSON.c")
target_compile_definitions(CJSON PUBLIC CJSON_HIDE_SYMBOLS)
target_include_directories(CJSON PUBLIC "${headers}")
add_licence(cJSON "${SOURCES}/cjson/LICENSE")

set(BUILD_TESTING OFF)
add_subdirectory("${SOURCES}/libogg" ogg EXCLUDE_FROM_ALL)
file(GLOB vorbis_sources "${SOURCES}/libvorbis/lib/*.c")
list(FILTER vorbis_sources EXCLUDE REGEX "/(barkmel|psytune|tone|vorbisenc)\\.c$") # its tools, and the encoder
add_library(VORBIS STATIC ${vorbis_sources})
target_include_directories(VORBIS PUBLIC "${SOURCES}/libvorbis/include" PRIVATE "${SOURCES}/libvorbis/lib")
target_link_libraries(VORBIS PUBLIC ogg)
add_licence(Ogg "${SOURCES}/libogg/COPYING")
add_licence(Vorbis "${SOURCES}/libvorbis/COPYING")

set(libraries STB CJSON ogg VORBIS)
include(freetype.cmake)
include(harfbuzz.cmake)
include(sndfile.cmake)
if(EMSCRIPTEN)
  include(sdl_web.cmake)
else()
  include(sdl.cmake)
endif()
include(assimp.cmake)
if(WIN32)
  include(decoders.cmake)
endif()

# Sinew's build compiles Lua itself. Debian's luaconf.h asks for this header.
file(CONFIGURE OUTPUT "${headers}/lua5.4-deb-multiarch.h" CONTENT "#define DEB_HOST_MULTIARCH \"\"\n")

export(TARGETS ${libraries} NAMESPACE Library:: FILE libraries.cmake)
file(CONFIGURE OUTPUT versions.cmake CONTENT "set(ASSIMP_VERSION ${ASSIMP_VERSION_MAJOR}.${ASSIMP_VERSION_MINOR})\n")
