// Where the XDG Base Directory Specification puts them.
#include "platform/program.h"

#include <stdlib.h>

bool sn_user_data_folder(char out[SN_PATH_SIZE], sn_error *error)
{
    const char *data = getenv("XDG_DATA_HOME"), *home = getenv("HOME");
    if (data && data[0] == '/')
        return sn_path_join(out, data, "sinew", error);
    if (home && home[0] == '/')
        return sn_path_join(out, home, ".local/share/sinew", error);
    return sn_fail(error, "there is no folder for saved games: set HOME or XDG_DATA_HOME");
}

bool sn_user_cache_folder(char out[SN_PATH_SIZE], const char *name)
{
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    char folder[SN_PATH_SIZE];
    bool found = cache && cache[0] == '/'
                     ? sn_path_join(folder, cache, "sinew", NULL)
                     : home && home[0] == '/' && sn_path_join(folder, home, ".cache/sinew", NULL);
    return found && sn_path_join(out, folder, name, NULL);
}
