# FreeType with TrueType and OpenType fonts alone, built as its docs/INSTALL.ANY describes.

set(source "${SOURCES}/freetype")
file(CONFIGURE OUTPUT "${headers}/sinew_freetype_modules.h" CONTENT [[
FT_USE_MODULE(FT_Module_Class, autofit_module_class)
FT_USE_MODULE(FT_Driver_ClassRec, tt_driver_class)
FT_USE_MODULE(FT_Driver_ClassRec, cff_driver_class)
FT_USE_MODULE(FT_Module_Class, psaux_module_class)
FT_USE_MODULE(FT_Module_Class, psnames_module_class)
FT_USE_MODULE(FT_Module_Class, pshinter_module_class)
FT_USE_MODULE(FT_Module_Class, sfnt_module_class)
FT_USE_MODULE(FT_Renderer_Class, ft_smooth_renderer_class)
]])
file(CONFIGURE OUTPUT "${headers}/sinew_freetype_options.h" CONTENT [[
#include <freetype/config/ftoption.h>
#undef FT_CONFIG_OPTION_USE_ZLIB
]])
set(files base/ftsystem base/ftinit base/ftdebug base/ftbase base/ftbitmap base/ftglyph base/ftmm autofit/autofit
  truetype/truetype cff/cff psaux/psaux psnames/psnames pshinter/pshinter sfnt/sfnt smooth/smooth)
list(TRANSFORM files REPLACE ".+" "${source}/src/\\0.c")
add_library(FREETYPE STATIC ${files})
target_compile_definitions(FREETYPE PRIVATE FT2_BUILD_LIBRARY "FT_CONFIG_MODULES_H=<sinew_freetype_modules.h>"
  "FT_CONFIG_OPTIONS_H=<sinew_freetype_options.h>")
target_include_directories(FREETYPE PUBLIC "${source}/include" PRIVATE "${headers}")
file(READ "${source}/docs/FTL.TXT" licence)
file(CONFIGURE OUTPUT licences/FreeType CONTENT "This software is based in part on the work of the FreeType Team.\n\n@licence@" @ONLY)
list(APPEND libraries FREETYPE)
