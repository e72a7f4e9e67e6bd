// The `sinew` command: picks what to do, and says how it is used.
#include <sinew/simulation/simulation.h>

#include "core/array.h"
#include "core/hint.h"
#include "host/bundle.h"
#include "host/command/commands.h"
#include "host/command/packed_program.h"
#include "platform/program.h"

#include <string.h>

typedef struct command {
    const char *name, *usage, *summary;
    exit_code (*run)(const options *given);
    unsigned groups;
    int fewest_operands, most_operands;
} command;

enum {
    PLAYER_OPTIONS = OPTIONS_RUN | OPTIONS_ENGINE | OPTIONS_PLAYER,
    PLAYING = OPTIONS_RUN | OPTIONS_ENGINE | OPTIONS_DEVELOP,
};

static const command COMMANDS[] = {
    {"run", "GAME [options] [-- ARGS]", "run a folder with main.lua, or one Lua file", command_run, PLAYING,
     1, 1},
    {"demo", "[NAME] [options] [-- ARGS]", "run a demo; with no name, list them", command_demo,
     PLAYING | OPTIONS_DEMO, 0, 1},
    {"debug", "", "be an editor's debugger, on standard input and output", command_debug, 0, 0, 0},
    {"new", "DIR", "make a small game to start from", command_new, 0, 1, 1},
    {"test", "[PATH...] [options]", "run each *_test.lua without a window", command_test,
     OPTIONS_ENGINE | OPTIONS_TEST, 0, MAX_OPERANDS},
    {"info", "MODEL", "list a model's joints, clips and size", command_info, 0, 1, 1},
    {"view", "MODEL [options]", "show a model, with its clips and ragdoll", command_view, PLAYING, 1, 1},
    {"pack", "GAME -o FILE [options]", "make one file, or a web page, for players", command_pack,
     OPTIONS_PACK, 1, 1},
};

static const command *find_command(const char *name)
{
    for (int i = 0; i < SN_COUNT_OF(COMMANDS); i++)
        if (strcmp(name, COMMANDS[i].name) == 0)
            return &COMMANDS[i];
    return NULL;
}

static void describe_all(FILE *out)
{
    fputs("Sinew runs 3D games written in Lua, with physics and animation as one system.\n\nusage:\n", out);
    for (int i = 0; i < SN_COUNT_OF(COMMANDS); i++)
        fprintf(out, "  sinew %-5s %-28s%s\n", COMMANDS[i].name, COMMANDS[i].usage, COMMANDS[i].summary);
    fputs("  sinew --version\n  sinew --licences\n\noptions of run, demo and view:\n", out);
    options_describe(out, PLAYING);
    fputs("\n\"sinew COMMAND --help\" gives one command's options. To begin: sinew demo playground\n"
          "exit codes: 0 success, 1 a script, asset or test error, 2 wrong usage, 3 a diverged replay\n",
          out);
}

static exit_code describe(const command *chosen)
{
    printf("usage: sinew %s %s\n\n%s\n\noptions:\n", chosen->name, chosen->usage, chosen->summary);
    options_describe(stdout, chosen->groups | OPTIONS_HELP);
    return EXIT_OK;
}

static exit_code run_command(const command *chosen, const char *const *words, int count)
{
    options given;
    sn_error error;
    if (!options_parse(&given, words, count, chosen->groups, &error)) {
        report("%s", error.message);
        return EXIT_USAGE;
    }
    if (given.help)
        return describe(chosen);
    if (given.operand_count > chosen->most_operands) {
        report("unexpected \"%s\"; usage: sinew %s %s", given.operands[chosen->most_operands], chosen->name,
               chosen->usage);
        return EXIT_USAGE;
    }
    bool has_stray_arguments = given.argument_count > 0 && !(chosen->groups & OPTIONS_RUN);
    if (given.operand_count < chosen->fewest_operands || has_stray_arguments) {
        report("usage: sinew %s %s", chosen->name, chosen->usage);
        return EXIT_USAGE;
    }
    return chosen->run(&given);
}

static exit_code show_licences(void)
{
    for (const sn_embedded_file *file = sn_embedded_licences; file->path; file++)
        printf("==== %s ====\n\n%s\n", file->path, file->bytes);
    return EXIT_OK;
}

// Whatever follows the options that a packed game knows is for the game.
static exit_code run_packed(const char *program, const char *const *words, int count)
{
    options given;
    sn_error error;
    if (!options_parse(&given, words, count, PLAYER_OPTIONS, &error)) {
        report("%s", error.message);
        return EXIT_USAGE;
    }
    if (given.help) {
        printf("usage: %s [options] [-- ARGS]\n\noptions:\n", sn_path_name(program));
        options_describe(stdout, PLAYER_OPTIONS | OPTIONS_HELP);
        return EXIT_OK;
    }
    if (given.licences)
        return show_licences();
    if (given.argument_count == 0) {
        given.arguments = given.operands;
        given.argument_count = given.operand_count;
    }
    exit_code code = command_play_packed(&given, program);
    if (code == EXIT_ERROR && last_report()[0])
        sn_program_alert(sn_path_name(program), last_report());
    return code;
}

// `sinew GAME` runs it, but a bare word that names no file is more likely a misspelt command.
static exit_code run_without_command(const char *const *words, int count)
{
    if (words[0][0] == '-' || strpbrk(words[0], "./\\") || sn_file_kind_of(words[0]) != SN_FILE_MISSING)
        return run_command(find_command("run"), words, count);
    sn_hint hint = sn_hint_for(words[0]);
    for (int i = 0; i < SN_COUNT_OF(COMMANDS); i++)
        sn_hint_offer(&hint, COMMANDS[i].name);
    report("there is no command or game \"%s\"%s", words[0], sn_hint_text(&hint));
    return EXIT_USAGE;
}

static exit_code dispatch(const char *const *words, int count)
{
    char program[SN_PATH_SIZE];
    if (sn_program_path(program, NULL) && packed_program_is_self(program))
        return run_packed(program, words, count);
    if (count <= 0) {
        describe_all(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(words[0], "--version") == 0) {
        printf("sinew %s simulation %d\n", SN_VERSION, SN_SIMULATION_VERSION);
        return EXIT_OK;
    }
    if (strcmp(words[0], "--licences") == 0 || strcmp(words[0], "--licenses") == 0)
        return show_licences();
    if (strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0 || strcmp(words[0], "help") == 0) {
        if (count > 1 && find_command(words[1]))
            return describe(find_command(words[1]));
        describe_all(stdout);
        return EXIT_OK;
    }
    const command *chosen = find_command(words[0]);
    return chosen ? run_command(chosen, words + 1, count - 1) : run_without_command(words, count);
}

int main(int count, char **words)
{
    sn_program_start();
    exit_code code = dispatch((const char *const *)words + 1, count - 1);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return (int)code;
    report("some of the output could not be written");
    return code == EXIT_OK ? EXIT_ERROR : (int)code;
}
