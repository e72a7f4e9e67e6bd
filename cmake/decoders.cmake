# The target Library::DECODERS, if this build is to read Draco, meshopt and WebP. Of the runtimes, only Windows has it,
# from its own libraries, because there the runtime is also the developer's command.
#
# A game packed without a runtime is a copy of the command, and its players should need none of the three. So the
# archives of Draco and libwebp are preferred, and meshoptimizer, which systems have only as a shared library, is
# loaded when a file needs it.

if(NOT SINEW_COMMAND OR NOT SINEW_DECODERS OR SINEW_LIBRARIES)
  return()
endif()

find_path(DRACO_INCLUDE_DIR draco/compression/decode.h REQUIRED)
find_path(MESHOPT_INCLUDE_DIR meshoptimizer.h REQUIRED)
find_path(WEBP_INCLUDE_DIR webp/decode.h REQUIRED)
find_library(DRACO_LIBRARY NAMES libdraco.a draco REQUIRED)
find_library(MESHOPT_LIBRARY meshoptimizer REQUIRED)
find_library(WEBP_LIBRARY NAMES libwebp.a webp REQUIRED)

add_library(Library::DECODERS INTERFACE IMPORTED)
target_include_directories(Library::DECODERS INTERFACE
  ${DRACO_INCLUDE_DIR} ${MESHOPT_INCLUDE_DIR} ${WEBP_INCLUDE_DIR})
target_link_libraries(Library::DECODERS INTERFACE ${DRACO_LIBRARY} ${WEBP_LIBRARY})
if(IS_SYMLINK "${MESHOPT_LIBRARY}")
  file(READ_SYMLINK "${MESHOPT_LIBRARY}" MESHOPT_SONAME)
  get_filename_component(MESHOPT_SONAME "${MESHOPT_SONAME}" NAME)
  target_compile_definitions(Library::DECODERS INTERFACE SN_MESHOPT_LIBRARY="${MESHOPT_SONAME}")
else()
  target_link_libraries(Library::DECODERS INTERFACE ${MESHOPT_LIBRARY})
endif()
