# HarfBuzz, which Sinew asks only for kerning.

set(source "${SOURCES}/harfbuzz")
add_library(HARFBUZZ STATIC "${source}/src/harfbuzz.cc")
# What HB_TINY leaves out, but for the `kern` table.
target_compile_definitions(HARFBUZZ PRIVATE HB_LEAN HB_NO_AAT HB_NO_MT HB_NO_UCD_UNASSIGNED HB_OPTIMIZE_SIZE NDEBUG
  HB_NO_FALLBACK_SHAPE HB_NO_OT_SHAPE_FALLBACK)
target_compile_options(HARFBUZZ PRIVATE -fno-exceptions -fno-rtti -fno-threadsafe-statics)
target_include_directories(HARFBUZZ PUBLIC "${source}/src")
add_licence(HarfBuzz "${source}/COPYING")
list(APPEND libraries HARFBUZZ)
