// The files are in memory. page.js puts the pack there, and library.js keeps the saved games.
#include "platform/program.h"

void sn_program_start(void)
{
}

// The page shows what was last written to standard error.
void sn_program_alert(const char *title, const char *message)
{
    (void)title, (void)message;
}

// The runtime is not a file, so the pack stands for the program. A page of demos has none.
bool sn_program_path(char out[SN_PATH_SIZE], sn_error *error)
{
    snprintf(out, SN_PATH_SIZE, "/game.pack");
    return sn_file_kind_of(out) == SN_FILE_REGULAR || sn_fail(error, "this page has no packed game");
}

void sn_program_libraries(void (*visit)(const char *name))
{
    (void)visit;
}
