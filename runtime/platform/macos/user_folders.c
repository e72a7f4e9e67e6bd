#include "platform/program.h"

#include <stdlib.h>

static bool join_to_home(char out[SN_PATH_SIZE], const char *path, sn_error *error)
{
    const char *home = getenv("HOME");
    if (!home || home[0] != '/')
        return sn_fail(error, "there is no folder for saved games: set HOME");
    return sn_path_join(out, home, path, error);
}

bool sn_user_data_folder(char out[SN_PATH_SIZE], sn_error *error)
{
    return join_to_home(out, "Library/Application Support/sinew", error);
}

bool sn_user_cache_folder(char out[SN_PATH_SIZE], const char *name)
{
    return join_to_home(out, "Library/Caches/sinew", NULL) && sn_path_join(out, out, name, NULL);
}
