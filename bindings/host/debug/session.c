#include "host/debug/session.h"

#include <stdlib.h>
#include <string.h>

#include "core/array.h"
#include "host/debug/evaluation.h"
#include "host/debug/execution.h"
#include "host/debug/stacks.h"
#include "host/debug/variables.h"
#include "host/play/play.h"
#include "host/report.h"
#include "platform/terminal.h"

#define ERROR_FILTER "error"

// How long it waits for a request when there is no game, before it looks for Ctrl-C again.
static const double IDLE_SECONDS = 0.25;

typedef struct session {
    execution execution;
    connection editor;
    launch_reader *read_launch;
    int first_line, first_column; // the editor counts from 0 or 1

    cJSON *launch;      // its arguments, once they have been accepted
    const char **words; // point into them
    options options;
    game_files files;
    bool is_configured;
    bool is_disconnected;
} session;

typedef struct request_kind request_kind;

// Fills in the response's body, or fails.
typedef bool request_handler(session *self, const request_kind *kind, question *asked, sn_error *error);

struct request_kind {
    const char *command;
    request_handler *handle;
    bool needs_stop;
    lua_CFunction answer; // for a question about the game
    motion motion;        // for a request to go on
};

// Setting up

static bool initialize(session *self, const request_kind *kind, question *asked, sn_error *error)
{
    (void)kind;
    static const char *const CAPABILITIES[] = {
        "supportsConfigurationDoneRequest",  "supportsConditionalBreakpoints",
        "supportsEvaluateForHovers",         "supportsStepBack",
        "supportsExceptionInfoRequest",      "supportsTerminateRequest",
        "supportsHitConditionalBreakpoints", "supportsLogPoints",
    };
    const char *path_format = text_field(asked->arguments, "pathFormat");
    if (path_format && strcmp(path_format, "path") != 0)
        return sn_fail(error, "the only pathFormat is \"path\"");
    self->first_line = !cJSON_IsFalse(field(asked->arguments, "linesStartAt1"));
    self->first_column = !cJSON_IsFalse(field(asked->arguments, "columnsStartAt1"));
    for (int i = 0; i < SN_COUNT_OF(CAPABILITIES); i++)
        cJSON_AddTrueToObject(asked->answer, CAPABILITIES[i]);
    cJSON *filter = append_object(cJSON_AddArrayToObject(asked->answer, "exceptionBreakpointFilters"));
    cJSON_AddStringToObject(filter, "filter", ERROR_FILTER);
    cJSON_AddStringToObject(filter, "label", "Script errors");
    cJSON_AddTrueToObject(filter, "default");
    return true;
}

// An empty table from an editor that is scripted in Lua may come as an object.
static bool add_words(const char **words, int *count, const cJSON *launch, const char *name, sn_error *error)
{
    const cJSON *list = field(launch, name);
    bool is_list =
        !list || cJSON_IsArray(list) || cJSON_IsNull(list) || (cJSON_IsObject(list) && !list->child);
    for (const cJSON *word = list ? list->child : NULL; is_list && word; word = word->next)
        is_list = (words[(*count)++] = cJSON_GetStringValue(word)) != NULL;
    return is_list || sn_fail(error, "\"%s\" must be a list of strings", name);
}

static bool check_flag(const cJSON *launch, const char *name, sn_error *error)
{
    const cJSON *flag = field(launch, name);
    return !flag || cJSON_IsBool(flag) || sn_fail(error, "\"%s\" must be true or false", name);
}

static bool parse_launch(session *self, const cJSON *launch, sn_error *error)
{
    int count = 0,
        room = cJSON_GetArraySize(field(launch, "options")) + cJSON_GetArraySize(field(launch, "args")) + 3;
    free(self->words);
    const char **words = self->words = calloc((size_t)room, sizeof *words);
    if (!words)
        return sn_fail(error, "there is not enough memory to start");
    if (!(words[count++] = text_field(launch, "game")))
        return sn_fail(error,
                       "launch needs \"game\": the path of a folder with main.lua, or of one Lua file");
    if (cJSON_IsTrue(field(launch, "headless")))
        words[count++] = "--headless";
    if (!check_flag(launch, "headless", error) || !check_flag(launch, "stopOnEntry", error) ||
        !add_words(words, &count, launch, "options", error))
        return false;
    words[count++] = "--";
    return add_words(words, &count, launch, "args", error) &&
           self->read_launch(words, count, &self->options, &self->files, error);
}

static bool launch(session *self, const request_kind *kind, question *asked, sn_error *error)
{
    (void)kind;
    if (self->launch)
        return sn_fail(error, "a game has already been launched");
    cJSON *kept = cJSON_Duplicate(asked->arguments, true);
    if (parse_launch(self, kept, error))
        self->launch = kept;
    else
        cJSON_Delete(kept);
    return self->launch != NULL;
}

static bool finish_configuring(session *self, const request_kind *kind, question *asked, sn_error *error)
{
    (void)kind, (void)asked, (void)error;
    self->is_configured = true;
    return true;
}

static bool set_breakpoints(session *self, const request_kind *kind, question *asked, sn_error *error)
{
    (void)kind;
    const char *path = text_field(field(asked->arguments, "source"), "path");
    if (!path)
        return sn_fail(error, "setBreakpoints needs a \"source\" with a \"path\"");
    breakpoints *all = &self->execution.breakpoints;
    breakpoints_clear_file(all, path);
    cJSON *results = cJSON_AddArrayToObject(asked->answer, "breakpoints");
    const cJSON *list = field(asked->arguments, "breakpoints");
    for (const cJSON *wanted = list ? list->child : NULL; wanted; wanted = wanted->next) {
        int line = int_field(wanted, "line", -1);
        sn_error refusal = {"a breakpoint needs a \"line\""};
        breakpoint_options given = {text_field(wanted, "condition"), text_field(wanted, "hitCondition"),
                                    text_field(wanted, "logMessage")};
        const breakpoint *added = NULL;
        if (line >= self->first_line && line < INT32_MAX)
            added = breakpoints_add(all, path, line + (1 - self->first_line), given, &refusal);
        cJSON *result = append_object(results);
        cJSON_AddBoolToObject(result, "verified", added != NULL);
        if (added) {
            cJSON_AddNumberToObject(result, "id", added->id);
            cJSON_AddNumberToObject(result, "line", added->line - 1 + self->first_line);
        } else {
            cJSON_AddStringToObject(result, "message", refusal.message);
        }
    }
    return true;
}

// There is only one filter to ask for.
static bool set_error_filters(session *self, const request_kind *kind, question *asked, sn_error *error)
{
    (void)kind, (void)error;
    self->execution.stops_at_errors = cJSON_GetArraySize(field(asked->arguments, "filters")) > 0;
    return true;
}

// Questions

static bool ask(session *self, const request_kind *kind, question *asked, sn_error *error)
{
    return inspection_call(&self->execution.look, kind->answer, asked, error);
}

static bool list_threads(session *self, const request_kind *kind, question *asked, sn_error *error)
{
    if (self->execution.is_stopped)
        return ask(self, kind, asked, error);
    add_thread(cJSON_AddArrayToObject(asked->answer, "threads"), MAIN_THREAD_ID, "main");
    return true;
}

static bool evaluate(session *self, const request_kind *kind, question *asked, sn_error *error)
{
    if (self->execution.is_stopped)
        return ask(self, kind, asked, error);
    if (!execution_begin_glance(&self->execution))
        return sn_fail(error, "the game is not running");
    bool answered = ask(self, kind, asked, error);
    execution_end_glance(&self->execution);
    if (answered) // its parts have gone with the glance
        cJSON_ReplaceItemInObject(asked->answer, "variablesReference", cJSON_CreateNumber(0));
    return answered;
}

static bool describe_error(session *self, const request_kind *kind, question *asked, sn_error *error)
{
    (void)kind;
    if (!self->execution.error)
        return sn_fail(error, "the game has not stopped at an error");
    cJSON_AddStringToObject(asked->answer, "exceptionId", "Script error");
    cJSON_AddStringToObject(asked->answer, "description", self->execution.error);
    cJSON_AddStringToObject(asked->answer, "breakMode", "unhandled");
    return true;
}

// Running

static bool resume(session *self, const request_kind *kind, question *asked, sn_error *error)
{
    if (kind->motion == MOTION_CONTINUE)
        cJSON_AddTrueToObject(asked->answer, "allThreadsContinued");
    return execution_resume(&self->execution, kind->motion, int_field(asked->arguments, "threadId", 0),
                            error);
}

static bool pause_game(session *self, const request_kind *kind, question *asked, sn_error *error)
{
    (void)kind, (void)asked;
    if (!self->execution.supervisor.timeline)
        return sn_fail(error, "the game is not running");
    execution_pause(&self->execution);
    return true;
}

static bool terminate(session *self, const request_kind *kind, question *asked, sn_error *error)
{
    (void)kind, (void)asked, (void)error;
    execution_quit(&self->execution);
    return true;
}

static bool disconnect(session *self, const request_kind *kind, question *asked, sn_error *error)
{
    self->is_disconnected = true;
    return terminate(self, kind, asked, error);
}

static const request_kind REQUESTS[] = {
    {"initialize", initialize},
    {"launch", launch},
    {"setBreakpoints", set_breakpoints},
    {"setExceptionBreakpoints", set_error_filters},
    {"configurationDone", finish_configuring},
    {"threads", list_threads, .answer = answer_threads},
    {"evaluate", evaluate, .answer = answer_evaluate},
    {"stackTrace", ask, .needs_stop = true, .answer = answer_stack_trace},
    {"scopes", ask, .needs_stop = true, .answer = answer_scopes},
    {"variables", ask, .needs_stop = true, .answer = answer_variables},
    {"exceptionInfo", describe_error, .needs_stop = true},
    {"continue", resume, .needs_stop = true, .motion = MOTION_CONTINUE},
    {"next", resume, .needs_stop = true, .motion = MOTION_STEP_OVER},
    {"stepIn", resume, .needs_stop = true, .motion = MOTION_STEP_IN},
    {"stepOut", resume, .needs_stop = true, .motion = MOTION_STEP_OUT},
    {"stepBack", resume, .needs_stop = true, .motion = MOTION_STEP_BACK},
    {"reverseContinue", resume, .needs_stop = true, .motion = MOTION_REVERSE},
    {"pause", pause_game},
    {"terminate", terminate},
    {"disconnect", disconnect},
};

static bool carry_out(session *self, const char *command, question *asked, sn_error *error)
{
    for (const request_kind *kind = REQUESTS; kind < REQUESTS + SN_COUNT_OF(REQUESTS); kind++) {
        if (strcmp(kind->command, command) != 0)
            continue;
        if (kind->needs_stop && !self->execution.is_stopped)
            return sn_fail(error, "%s needs the game to be stopped", command);
        return kind->handle(self, kind, asked, error);
    }
    return sn_fail(error, "Sinew's debugger has no request \"%s\"", command);
}

static void handle(session *self, const cJSON *request)
{
    const char *command = text_field(request, "command");
    question asked = {.inspection = &self->execution.look,
                      .arguments = field(request, "arguments"),
                      .answer = cJSON_CreateObject(),
                      .first_line = self->first_line,
                      .first_column = self->first_column};
    sn_error error;
    if (!carry_out(self, command, &asked, &error)) {
        cJSON_Delete(asked.answer);
        connection_refuse(&self->editor, request, error.message);
        return;
    }
    connection_respond(&self->editor, request, asked.answer);
    if (strcmp(command, "initialize") == 0)
        connection_send_event(&self->editor, "initialized", NULL);
}

// One request at a time, so that those that follow a request to go on find the game running.
static void serve(execution *running, double seconds)
{
    session *self = (session *)running;
    running->unserved_lines = 0;
    connection_forward_output(&self->editor);
    cJSON *request = self->is_disconnected ? NULL : connection_receive(&self->editor, seconds);
    if (request)
        handle(self, request);
    cJSON_Delete(request);
    if (self->editor.is_closed || sn_interrupted())
        execution_quit(running);
}

static bool is_over(const session *self)
{
    return self->is_disconnected || self->editor.is_closed || sn_interrupted();
}

// For a game that leaves by os.exit.
static connection *open_editor;

static void send_last_words(void)
{
    if (open_editor)
        connection_send_event(open_editor, "terminated", NULL);
    open_editor = NULL;
}

static void run_game(session *self)
{
    if (!cJSON_IsTrue(field(self->launch, "noDebug")))
        execution_observe(&self->execution, cJSON_IsTrue(field(self->launch, "stopOnEntry")));
    exit_code code = play_supervised(&self->files, &self->options, &self->execution.supervisor);
    cJSON *body = cJSON_CreateObject();
    cJSON_AddNumberToObject(body, "exitCode", code);
    connection_send_event(&self->editor, "exited", body);
}

exit_code debug_session_run(launch_reader *read_launch)
{
    session self = {.read_launch = read_launch, .first_line = 1, .first_column = 1};
    sn_error error;
    if (!connection_open(&self.editor, &error)) {
        report("%s", error.message);
        return EXIT_ERROR;
    }
    open_editor = &self.editor;
    atexit(send_last_words);
    self.execution = (execution){.editor = &self.editor, .serve = serve};
    execution_init(&self.execution);

    while (!(self.launch && self.is_configured) && !self.execution.wants_to_quit)
        serve(&self.execution, IDLE_SECONDS);
    if (!self.execution.wants_to_quit)
        run_game(&self);
    send_last_words();
    while (!is_over(&self))
        serve(&self.execution, IDLE_SECONDS);

    execution_free(&self.execution);
    connection_free(&self.editor);
    cJSON_Delete(self.launch);
    free(self.words);
    return self.editor.is_garbled ? EXIT_ERROR : sn_interrupted() ? EXIT_INTERRUPTED : EXIT_OK;
}
