# libsndfile's header. Windows has no libsndfile to load, so there it is built, as a DLL that stays beside the command:
# players need none of it, and it and mpg123 are under the LGPL. Its own build would leave out MP3 for want of an encoder.

file(COPY /usr/include/sndfile.h DESTINATION "${headers}")
add_library(SNDFILE INTERFACE)
target_include_directories(SNDFILE INTERFACE "${headers}")
list(APPEND libraries SNDFILE)
if(NOT WIN32)
  return()
endif()

function(glob_sources result folder unwanted)
  list(TRANSFORM ARGN REPLACE ".+" "${SOURCES}/${folder}/\\0/*.c")
  file(GLOB files ${ARGN})
  list(FILTER files EXCLUDE REGEX "${unwanted}[^/]*$")
  set(${result} ${files} PARENT_SCOPE)
endfunction()

turn_off(BUILD_ LIBOUT123 PROGRAMS)
add_subdirectory("${SOURCES}/mpg123/ports/cmake" mpg123 EXCLUDE_FROM_ALL)

glob_sources(files flac "_intrin_|metadata_iterators" src/libFLAC src/share/win_utf8_io)
add_library(flac STATIC ${files})
target_compile_definitions(flac PUBLIC FLAC__NO_DLL PRIVATE FLAC__NO_ASM FLAC__HAS_OGG=1 HAVE_LROUND=1 HAVE_FSEEKO=1
  _FILE_OFFSET_BITS=64 PACKAGE_VERSION="")
target_include_directories(flac PUBLIC "${SOURCES}/flac/include" PRIVATE "${SOURCES}/flac/src/libFLAC/include")
target_link_libraries(flac PUBLIC ogg)

glob_sources(files opus "(demo|compare)" src celt silk silk/float)
add_library(opus STATIC ${files})
file(COPY "${SOURCES}/opus/include/" DESTINATION sndfile/opus)
target_compile_definitions(opus PRIVATE OPUS_BUILD VAR_ARRAYS HAVE_LRINTF)
target_include_directories(opus PRIVATE "${SOURCES}/opus/include" "${SOURCES}/opus/celt" "${SOURCES}/opus/silk"
  "${SOURCES}/opus/silk/float")

set(source "${SOURCES}/libsndfile")
set(config "#define PACKAGE_NAME \"libsndfile\"\n#define PACKAGE_VERSION \"\"\n#define CPU_IS_BIG_ENDIAN 0\n")
string(APPEND config "#define CPU_CLIPS_POSITIVE 0\n#define CPU_CLIPS_NEGATIVE 0\n")
foreach(name COMPILER_IS_GCC CPU_IS_LITTLE_ENDIAN OS_IS_WIN32 USE_WINDOWS_API HAVE_EXTERNAL_XIPH_LIBS HAVE_MPEG HAVE_LRINT
    HAVE_LRINTF HAVE_STDINT_H HAVE_INTTYPES_H HAVE_STDBOOL_H HAVE_UNISTD_H HAVE_SYS_TYPES_H HAVE_SSIZE_T HAVE_GMTIME)
  string(APPEND config "#define ${name} 1\n")
endforeach()
file(CONFIGURE OUTPUT sndfile/config.h CONTENT "${config}")
file(CONFIGURE OUTPUT sndfile/lame/lame.h CONTENT "#define id3tag_genre_list(visit, user) // it names genres by the encoder's list\n")
file(CONFIGURE OUTPUT sndfile/no_encoder.c CONTENT [[
#include "sfconfig.h"
#include "sndfile.h"
#include "mpeg.h"
int mpeg_l3_encoder_init(SF_PRIVATE *psf, int info_tag) { return SFE_UNIMPLEMENTED; }
int mpeg_l3_encoder_write_id3tag(SF_PRIVATE *psf) { return SFE_UNIMPLEMENTED; }
int mpeg_l3_encoder_set_quality(SF_PRIVATE *psf, double compression) { return SF_FALSE; }
int mpeg_l3_encoder_set_bitrate_mode(SF_PRIVATE *psf, int mode) { return SF_FALSE; }
int mpeg_l3_encoder_get_bitrate_mode(SF_PRIVATE *psf) { return -1; }
]])
glob_sources(files libsndfile "(test_|_test|mpeg_l3_encode)" src src/ALAC src/G72x src/GSM610)
add_library(sndfile SHARED ${files} "${PROJECT_BINARY_DIR}/sndfile/no_encoder.c" "${SOURCES}/libvorbis/lib/vorbisenc.c")
set_target_properties(sndfile PROPERTIES PREFIX "")
target_include_directories(sndfile PRIVATE "${PROJECT_BINARY_DIR}/sndfile" "${source}/include" "${source}/src"
  "${SOURCES}/libvorbis/lib" "${SOURCES}/mpg123/src/libmpg123")
target_link_libraries(sndfile PRIVATE flac opus libmpg123 VORBIS)
target_link_options(sndfile PRIVATE -static -s LINKER:--export-all-symbols)

set(text "sndfile.dll is built from Debian's source packages of these libraries, by cmake/targets/libraries/sndfile.cmake in Sinew's source.\n")
foreach(file libsndfile/COPYING mpg123/COPYING flac/COPYING.Xiph opus/COPYING libvorbis/COPYING libogg/COPYING)
  file(READ "${SOURCES}/${file}" licence)
  string(APPEND text "\n==== ${file} ====\n\n${licence}")
endforeach()
file(CONFIGURE OUTPUT sndfile-licences.txt CONTENT "@text@" @ONLY)
