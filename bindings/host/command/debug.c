#include "host/command/commands.h"
#include "host/debug/session.h"

static bool read_launch(const char *const *words, int count, options *given, game_files *files,
                        sn_error *error)
{
    if (!options_parse(given, words, count, OPTIONS_RUN | OPTIONS_ENGINE | OPTIONS_DEVELOP, error))
        return false;
    if (given->console)
        return sn_fail(error, "--console cannot be used here, because standard input is the editor's");
    if (given->operand_count != 1)
        return sn_fail(error, "\"options\" takes only options; the game's own arguments go in \"args\"");
    return find_game(files, given->operands[0], error);
}

exit_code command_debug(const options *given)
{
    (void)given;
    return debug_session_run(read_launch);
}
