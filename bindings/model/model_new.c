// sinew.model: turns its arguments into a recipe for the model store.
#include "model/model_value.h"

#include <sinew/model/limits.h>

#include "support/check.h"
#include "support/game.h"
#include "support/sorted_names.h"

enum { MAX_LOANS = 1024 };

typedef struct model_options {
    float scale, yaw;
    int exclude, clips;
} model_options;

typedef struct loan_options {
    int as, only;
} loan_options;

static const option MODEL_OPTIONS[] = {
    {"scale", &OPTION_FLOAT, offsetof(model_options, scale), &(const option_range){1e-6f, 1e6f}},
    {"yaw", &OPTION_FLOAT, offsetof(model_options, yaw)},
    {"exclude", &OPTION_ANY_TABLE, offsetof(model_options, exclude)},
    {"clips", &OPTION_ANY_TABLE, offsetof(model_options, clips)},
    {0},
};

static const option LOAN_OPTIONS[] = {
    {"as", &OPTION_ANY_TABLE, offsetof(loan_options, as)},
    {"only", &OPTION_ANY_TABLE, offsetof(loan_options, only)},
    {0},
};

// Leaves the string on the stack, where nothing can collect it.
static const char *check_name_in_list(lua_State *L, int list, int i, const char *what)
{
    luaL_checkstack(L, LUA_MINSTACK, what);
    lua_rawgeti(L, list, i + 1);
    return check_string(L, -1, what);
}

// The recipe for a path, a model or a definition, with no options. Its strings are left on the stack.
static model_recipe check_subject(lua_State *L, int index, const char *what)
{
    model_recipe recipe = {.scale = 1};
    if (lua_type(L, index) == LUA_TSTRING) {
        char path[SN_PATH_SIZE];
        sn_error error;
        recipe.name = check_string(L, index, "the path");
        recipe.folder = game_of(L)->folder;
        check_success(L, sn_path_join(path, recipe.folder, recipe.name, &error), &error);
        recipe.path = lua_pushstring(L, path);
    } else if (to_model(L, index)) {
        recipe.base = check_model_value(L, index, what)->entry;
    } else {
        raise_type_error(L, index, what, "a file's path or a model");
    }
    return recipe;
}

static model_entry *follow(lua_State *L, const model_recipe *recipe)
{
    if (recipe->base && recipe->scale == 1 && recipe->yaw == 0 && recipe->excluded_count == 0 &&
        recipe->loan_count == 0)
        return recipe->base;
    sn_error error;
    model_entry *entry = model_store_get(model_store_of(L), recipe, &error);
    check_success(L, entry != NULL, &error);
    return entry;
}

// Renames come first, so that a clip named in both `as` and `only` gets its new name.
static void check_renames(lua_State *L, loan_options options, model_loan *loan)
{
    int as_count = options.as ? push_sorted_names(L, options.as, "as") : 0, names = lua_gettop(L);
    int only_count = options.only ? check_list(L, options.only, "only", SN_MAX_MODEL_CLIPS) : 0;
    sn_clip_rename *renames = push_buffer(L, as_count + only_count, sizeof *renames);
    for (int i = 0; i < as_count; i++) {
        renames[i].from = check_name_in_list(L, names, i, "a clip's name");
        lua_rawget(L, options.as);
        renames[i].to = check_string(L, -1, "a clip's new name");
    }
    for (int i = 0; i < only_count; i++) {
        const char *name = check_name_in_list(L, options.only, i, "each name in `only`");
        renames[as_count + i] = (sn_clip_rename){name, name};
    }
    loan->renames = renames;
    loan->rename_count = as_count + only_count;
    loan->only_renamed = options.only != 0;
}

static model_loan check_loan(lua_State *L, int index)
{
    model_loan loan = {0};
    if (lua_istable(L, index)) {
        loan_options options = {0};
        read_options_beside_list(L, index, "an entry of clips", LOAN_OPTIONS, &options);
        if (lua_rawlen(L, index) != 1)
            raise_error(L, "an entry of clips names one file or model, as in { \"walk.fbx\", as = { ... } }");
        check_renames(L, options, &loan);
        lua_rawgeti(L, index, 1);
        index = lua_gettop(L);
    }
    model_recipe lender = check_subject(L, index, "each entry of clips");
    loan.lender = follow(L, &lender);
    return loan;
}

static void check_options(lua_State *L, int index, model_recipe *recipe)
{
    model_options options = {.scale = 1};
    opt_options(L, index, "sinew.model", MODEL_OPTIONS, &options);
    recipe->scale = options.scale;
    recipe->yaw = options.yaw;

    recipe->excluded_count =
        options.exclude ? check_list(L, options.exclude, "exclude", SN_MAX_MODEL_NODES) : 0;
    const char **excluded = push_buffer(L, recipe->excluded_count, sizeof *excluded);
    for (int i = 0; i < recipe->excluded_count; i++)
        excluded[i] = check_name_in_list(L, options.exclude, i, "each name in exclude");
    recipe->excluded = excluded;

    recipe->loan_count = options.clips ? check_list(L, options.clips, "clips", MAX_LOANS) : 0;
    model_loan *loans = push_buffer(L, recipe->loan_count, sizeof *loans);
    for (int i = 0; i < recipe->loan_count; i++) {
        luaL_checkstack(L, LUA_MINSTACK, "clips");
        lua_rawgeti(L, options.clips, i + 1);
        loans[i] = check_loan(L, lua_gettop(L));
    }
    recipe->loans = loans;
}

int model_new(lua_State *L)
{
    lua_settop(L, 2);
    model_recipe recipe = lua_istable(L, 1) ? (model_recipe){.base = check_model_definition(L, 1)}
                                            : check_subject(L, 1, "the first argument of sinew.model");
    check_options(L, 2, &recipe);
    push_model_entry(L, follow(L, &recipe), NULL);
    return 1;
}
