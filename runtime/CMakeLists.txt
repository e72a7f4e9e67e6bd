# Each layer is a library of its own, so that a layer cannot link to one above it.

function(sinew_layer name)
  sinew_find_sources(sources "${CMAKE_CURRENT_SOURCE_DIR}/${name}")
  list(REMOVE_ITEM sources "" ${file_sources})
  list(FILTER sources EXCLUDE REGEX "/import/decoders/")
  add_library(sinew_${name} STATIC)
  sinew_add_sources(sinew_${name} ${sources})
  target_link_libraries(sinew_${name} PUBLIC sinew_options ${ARGN})
endfunction()

sinew_layer(core Threads::Threads m)
sinew_layer(collision sinew_core)
sinew_layer(physics sinew_collision)
sinew_layer(animation sinew_core)
sinew_layer(model sinew_animation)
sinew_layer(character sinew_physics sinew_model)
sinew_layer(simulation sinew_character)

set(library_layers core collision physics animation model character simulation)

if(SINEW_IMPORT)
  # The part of platform/ that importing needs, which is free of SDL.
  sinew_find_sources(file_sources "${CMAKE_CURRENT_SOURCE_DIR}/platform")
  list(FILTER file_sources INCLUDE REGEX
    "/(child|child_reply|descriptor|disk|executable|file|folder|mount|nameless_file|path|program|progress|scratch_file|streams)\\.c$")
  add_library(sinew_files STATIC ${file_sources})
  target_link_libraries(sinew_files PUBLIC sinew_core)

  if(TARGET Library::DECODERS)
    add_library(sinew_decoders STATIC import/decoders/draco.cpp import/decoders/meshopt.c import/decoders/webp.c)
    target_link_libraries(sinew_decoders PRIVATE Library::DECODERS ${CMAKE_DL_LIBS})
    set_target_properties(sinew_decoders PROPERTIES CXX_STANDARD 17)
  else()
    add_library(sinew_decoders STATIC import/decoders/absent.c)
  endif()
  target_link_libraries(sinew_decoders PUBLIC sinew_core)

  sinew_layer(import sinew_model sinew_files sinew_decoders Library::CJSON Library::STB ${CMAKE_DL_LIBS})
  string(REGEX MATCH "^([0-9]+)\\.([0-9]+)" assimp_version "${ASSIMP_VERSION}")
  set(assimp_major ${CMAKE_MATCH_1})
  set_property(SOURCE import/convert/library.c PROPERTY COMPILE_DEFINITIONS
    SN_ASSIMP_MAJOR=${assimp_major} SN_ASSIMP_MINOR=${CMAKE_MATCH_2})
  if(WIN32)
    target_link_libraries(sinew_import PRIVATE Library::ASSIMP)
  else()
    # Assimp is not linked: the process that converts a model loads it.
    target_include_directories(sinew_import SYSTEM PRIVATE $<TARGET_PROPERTY:Library::ASSIMP,INTERFACE_INCLUDE_DIRECTORIES>)
    set(any_assimp "libassimp${CMAKE_SHARED_LIBRARY_SUFFIX}")
    set_property(SOURCE import/convert/library.c APPEND PROPERTY COMPILE_DEFINITIONS SN_ANY_ASSIMP_LIBRARY="${any_assimp}"
      SN_ASSIMP_LIBRARY="$<IF:$<BOOL:${APPLE}>,libassimp.${assimp_major}.dylib,${any_assimp}.${assimp_major}>")
  endif()
  list(APPEND library_layers files import)
endif()

# libsinew, for programs in C: the same objects in one archive, with the public headers alone.
add_library(sinew_library STATIC)
add_library(Sinew::sinew ALIAS sinew_library)
foreach(layer IN LISTS library_layers)
  target_sources(sinew_library PRIVATE $<TARGET_OBJECTS:sinew_${layer}>)
  add_dependencies(sinew_library sinew_${layer})
endforeach()
set_target_properties(sinew_library PROPERTIES OUTPUT_NAME sinew EXPORT_NAME sinew LINKER_LANGUAGE C)
target_include_directories(sinew_library INTERFACE
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_compile_features(sinew_library INTERFACE c_std_11)
target_compile_options(sinew_library INTERFACE -ffp-contract=off) # for the inline maths of its headers
target_link_libraries(sinew_library INTERFACE Threads::Threads m)
if(SINEW_IMPORT)
  # Without the decoders, so that a program in C needs neither them nor C++.
  add_library(sinew_no_decoders OBJECT import/decoders/absent.c)
  target_link_libraries(sinew_no_decoders PRIVATE sinew_options)
  target_sources(sinew_library PRIVATE $<TARGET_OBJECTS:sinew_no_decoders>)
  target_link_libraries(sinew_library INTERFACE ${CJSON_LINK_LIBRARIES} ${STB_LINK_LIBRARIES} ${CMAKE_DL_LIBS})
endif()

if(SINEW_COMMAND)
  sinew_layer(platform sinew_files Library::SDL2 Library::VORBIS Library::STB)
  # libsndfile is loaded when a file needs it, so players do without.
  target_include_directories(sinew_platform SYSTEM PRIVATE $<TARGET_PROPERTY:Library::SNDFILE,INTERFACE_INCLUDE_DIRECTORIES>)
  sinew_layer(navigation sinew_character sinew_recast)
  target_sources(sinew_navigation PRIVATE navigation/recast.cpp)
  set_property(SOURCE navigation/recast.cpp PROPERTY COMPILE_OPTIONS -fno-exceptions)
  sinew_layer(render sinew_simulation sinew_navigation Library::STB Library::FREETYPE Library::HARFBUZZ)
  # For the types and constants of SDL_opengl.h. OpenGL itself is found at run time.
  target_include_directories(sinew_render SYSTEM PRIVATE $<TARGET_PROPERTY:Library::SDL2,INTERFACE_INCLUDE_DIRECTORIES>)

  file(GLOB shaders CONFIGURE_DEPENDS render/shaders/*.glsl)
  sinew_embed(sinew_render sn_embedded_shaders "${CMAKE_CURRENT_SOURCE_DIR}/render/shaders" ${shaders})
  sinew_embed(sinew_render sn_embedded_fonts "${DEJAVU_DIR}" "${DEJAVU_DIR}/DejaVuSans.ttf" "${DEJAVU_DIR}/DejaVuSansMono.ttf")
endif()
