# SDL with windows, OpenGL, input and sound. On Linux it loads X11, Wayland, ALSA and PulseAudio as it runs.

turn_off(SDL_ SHARED TEST RENDER POWER SENSOR LOCALE MISC FILESYSTEM VULKAN KMSDRM RPI VIVANTE DIRECTFB OSS JACK ESD ARTS
  NAS SNDIO FUSIONSOUND LIBSAMPLERATE WAYLAND_QT_TOUCH MMX 3DNOW SSE3)
set(SDL2_DISABLE_SDL2MAIN ON CACHE BOOL "" FORCE)
set(SDL2_DISABLE_INSTALL ON CACHE BOOL "" FORCE)
set(SDL2_DISABLE_UNINSTALL ON CACHE BOOL "" FORCE)
add_subdirectory("${SOURCES}/libsdl2" sdl)
# One of its folders of headers is named for the build type, and Sinew's own may be another.
get_target_property(folders SDL2-static INTERFACE_INCLUDE_DIRECTORIES)
string(REPLACE "$<CONFIG>" "${CMAKE_BUILD_TYPE}" folders "${folders}")
set_target_properties(SDL2-static PROPERTIES EXPORT_NAME SDL2 INTERFACE_INCLUDE_DIRECTORIES "${folders}")
add_licence(SDL "${SOURCES}/libsdl2/debian/copyright")
list(APPEND libraries SDL2-static sdl-build-options)
