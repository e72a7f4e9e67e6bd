// Loading a model whose file is already in memory.
#pragma once

#include "import/importer.h"

// As sn_model_load: `path` gives the format, and the folder for the files that the model names.
sn_model *sn_model_load_bytes(const char *path, sn_span file, const sn_import_options *options,
                              sn_error *error);

// Whether it is a glTF file that loads, with the help of Draco, meshopt or WebP.
bool sn_model_needs_decoders(const char *path, sn_span file, const sn_import_options *options);
