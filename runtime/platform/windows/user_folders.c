#include "platform/program.h"

#include <stdlib.h>

bool sn_user_data_folder(char out[SN_PATH_SIZE], sn_error *error)
{
    const char *roaming = getenv("APPDATA");
    if (!roaming || !roaming[0])
        return sn_fail(error, "there is no folder for saved games: set APPDATA");
    return sn_path_join(out, roaming, "sinew", error);
}

bool sn_user_cache_folder(char out[SN_PATH_SIZE], const char *name)
{
    const char *local = getenv("LOCALAPPDATA");
    return local && local[0] && sn_path_join(out, local, "sinew", NULL) && sn_path_join(out, out, name, NULL);
}
