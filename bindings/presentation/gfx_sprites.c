// gfx.billboard and gfx.trail: flat things in the world, which face the camera.
#include "presentation/gfx.h"
#include "presentation/look_options.h"
#include "presentation/open.h"
#include "support/check.h"
#include "support/color.h"
#include "support/members.h"
#include "support/vectors.h"

enum { MAX_TRAIL_POINTS = 65536 };

typedef struct sprite_options {
    sn_image_file image;
    sn_sprite_style style;
    sn_color color;
    sn_written_color end_color;
    float brightness, rotation;
    float size, width, height, end_width; // negative until given
    sn_rect source;
} sprite_options;

static const option_range RANGE_METRES = {0, 1e5f};

#define AT(field) offsetof(sprite_options, field)

// clang-format off
#define SHARED_OPTIONS                                               \
    {"color", &OPTION_COLOR, AT(color)},                             \
    {"width", &OPTION_FLOAT, AT(width), &RANGE_METRES},              \
    {"image", &OPTION_IMAGE_FILE, AT(image)},                        \
    {"brightness", &OPTION_FLOAT, AT(brightness), &RANGE_BRIGHTNESS}, \
    {"blend", &OPTION_SPRITE_BLEND, AT(style.blend)},                \
    {"lit", &OPTION_BOOLEAN, AT(style.lit)},                         \
    {"nearest", &OPTION_BOOLEAN, AT(style.nearest)}
// clang-format on

static const option BILLBOARD_OPTIONS[] = {
    SHARED_OPTIONS,
    {"size", &OPTION_FLOAT, AT(size), &RANGE_METRES},
    {"height", &OPTION_FLOAT, AT(height), &RANGE_METRES},
    {"source", &OPTION_IMAGE_SOURCE, AT(source)},
    {"rotation", &OPTION_FLOAT, AT(rotation)},
    {"upright", &OPTION_BOOLEAN, AT(style.upright)},
    {0},
};

static const option TRAIL_OPTIONS[] = {
    SHARED_OPTIONS,
    {"end_width", &OPTION_FLOAT, AT(end_width), &RANGE_METRES},
    {"end_color", &OPTION_WRITTEN_COLOR, AT(end_color)},
    {0},
};

static const sprite_options DEFAULTS = {.style.blend = SN_BLEND_ALPHA,
                                        .color = {1, 1, 1, 1},
                                        .brightness = 1,
                                        .size = -1,
                                        .width = -1,
                                        .height = -1,
                                        .end_width = -1};

// One side alone keeps the proportions, and `size` is the longer one.
static sn_vec2 billboard_size(const sprite_options *options, float across, float down)
{
    float scale = (options->size >= 0 ? options->size : 1) / fmaxf(across, down);
    if (options->width >= 0)
        scale = options->width / across;
    else if (options->height >= 0)
        scale = options->height / down;
    return (sn_vec2){scale * across, options->height >= 0 ? options->height : scale * down};
}

static int gfx_billboard(lua_State *L)
{
    sn_draw_list *list = check_draw_list(L, "gfx.billboard");
    sprite_options options = DEFAULTS;
    int first = lua_type(L, 1) == LUA_TSTRING || lua_isnil(L, 1) ? 2 : 1; // the path may be left out
    if (first == 2)
        OPTION_IMAGE_FILE.read(L, 1, &(option){"path"}, (void *)&options.image);
    sn_sprite_item sprite = {.position = check_position(L, first, "position")};
    opt_options(L, first + 1, "gfx.billboard", BILLBOARD_OPTIONS, &options);

    const sn_image *image = options.style.image = options.image ? *options.image : NULL;
    float width = image ? (float)image->width : 1, height = image ? (float)image->height : 1;
    sn_rect source = image && options.source.width != 0 ? options.source : (sn_rect){0, 0, width, height};
    sprite.source =
        (sn_rect){source.x / width, source.y / height, source.width / width, source.height / height};
    sprite.size = billboard_size(&options, fabsf(source.width), fabsf(source.height));
    sprite.rotation = options.rotation;
    sn_sprite_color(options.color, options.brightness, sprite.color);
    sn_draw_billboard(list, &sprite, &options.style);
    return 0;
}

static int gfx_trail(lua_State *L)
{
    sn_draw_list *list = check_draw_list(L, "gfx.trail");
    int count = check_list(L, 1, "points", MAX_TRAIL_POINTS);
    sprite_options options = DEFAULTS;
    options.width = 0.1f;
    opt_options(L, 2, "gfx.trail", TRAIL_OPTIONS, &options);
    for (int i = 1; i <= count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, 1, i);
        check_position(L, lua_gettop(L), "each point");
    }

    options.style.image = options.image ? *options.image : NULL;
    sn_color end_color =
        options.end_color.is_given ? options.end_color.value : sn_color_with_alpha(options.color, 0);
    sn_trail_look look = {
        .widths = {options.width, options.end_width < 0 ? options.width : options.end_width}};
    sn_sprite_color(options.color, options.brightness, look.colors[0]);
    sn_sprite_color(end_color, options.brightness, look.colors[1]);
    sn_sprite_item *points = sn_draw_trail_begin(list, count, &options.style);
    for (int i = 0; points && i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, 1, i + 1);
        points[i].position = check_position(L, lua_gettop(L), "each point");
    }
    if (points)
        sn_draw_trail_end(list, &look);
    return 0;
}

void open_gfx_sprites(lua_State *L)
{
    module_add(L, "gfx", (const luaL_Reg[]){{"billboard", gfx_billboard}, {"trail", gfx_trail}, {0}}, NULL);
}
