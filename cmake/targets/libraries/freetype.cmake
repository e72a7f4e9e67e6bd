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
set(files base/ftsystem base/ftinit base/ftdebug base/ftbase base/ftbitmap base/ftglyph base/ftmm autofit/autofit
  truetype/truetype cff/cff psaux/psaux psnames/psnames pshinter/pshinter sfnt/sfnt smooth/smooth gzip/ftgzip)
list(TRANSFORM files REPLACE ".+" "${source}/src/\\0.c")
add_library(FREETYPE STATIC ${files})
target_compile_definitions(FREETYPE PRIVATE FT2_BUILD_LIBRARY "FT_CONFIG_MODULES_H=<sinew_freetype_modules.h>")
target_include_directories(FREETYPE PUBLIC "${source}/include" PRIVATE "${headers}")
add_licence(FreeType "${source}/docs/FTL.TXT")
list(APPEND libraries FREETYPE)
