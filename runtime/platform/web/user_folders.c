#include "platform/program.h"

// library.js keeps this folder in the browser's local storage.
bool sn_user_data_folder(char out[SN_PATH_SIZE], sn_error *error)
{
    return sn_path_join(out, "/", "sinew", error);
}

bool sn_user_cache_folder(char out[SN_PATH_SIZE], const char *name)
{
    (void)out, (void)name;
    return false;
}
