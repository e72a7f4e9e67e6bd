# HarfBuzz, which Sinew asks only for kerning.

set(source "${SOURCES}/harfbuzz")
add_library(HARFBUZZ STATIC "${source}/src/harfbuzz.cc")
target_compile_definitions(HARFBUZZ PRIVATE HB_TINY)
target_compile_options(HARFBUZZ PRIVATE -fno-exceptions -fno-rtti -fno-threadsafe-statics)
target_include_directories(HARFBUZZ PUBLIC "${source}/src")
add_licence(HarfBuzz "${source}/COPYING")
list(APPEND libraries HARFBUZZ)
