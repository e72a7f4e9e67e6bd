# SDL for a browser. Its own build takes minutes to find out what its SDL_config_emscripten.h already says.

set(source "${SOURCES}/libsdl2")
set(folders . atomic audio audio/emscripten cpuinfo events file hidapi joystick loadso/dummy render
  sensor sensor/dummy stdlib thread thread/generic timer timer/unix video video/emscripten)
list(TRANSFORM folders REPLACE ".+" "${source}/src/\\0/*.c")
file(GLOB files ${folders})
# What Sinew leaves out: other drivers of sound, and drawing without OpenGL.
file(READ "${source}/include/SDL_config_emscripten.h" config)
string(REGEX REPLACE "#define SDL_(AUDIO_DRIVER_(DISK|DUMMY)|LOADSO_DLOPEN|VIDEO_RENDER_OGL_ES2) 1" "" config "${config}")
file(GLOB public_headers "${source}/include/*.h")
list(FILTER public_headers EXCLUDE REGEX "SDL_config_")
file(COPY ${public_headers} DESTINATION "${headers}/SDL2")
file(CONFIGURE OUTPUT "${headers}/SDL2/SDL_config_emscripten.h" CONTENT "${config}" @ONLY)

add_library(SDL2 STATIC ${files} sdl_web_rumble.c)
set_target_properties(SDL2 PROPERTIES C_STANDARD 99) # with GNU's extensions, for its inline JavaScript
target_compile_definitions(SDL2 PRIVATE SDL_LEAN_AND_MEAN=1 SDL_RENDER_DISABLED=1 SDL_LOADSO_DISABLED=1)
target_include_directories(SDL2 PUBLIC "${headers}/SDL2" PRIVATE "${source}/src")
add_licence(SDL "${source}/debian/copyright")
add_licence(Emscripten /usr/share/doc/emscripten/copyright)
list(APPEND libraries SDL2)
