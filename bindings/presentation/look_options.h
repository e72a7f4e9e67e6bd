// The types of option that lights, materials, particles and the environment share.
#pragma once

#include "simulation/materials.h"
#include "simulation/mount.h"
#include "support/options.h"

// Each takes a path. Nil and false are none.
extern const option_type OPTION_IMAGE_FILE;  // sn_image_file
extern const option_type OPTION_SHADER_FILE; // sn_shader_file
extern const option_type OPTION_SKY_FILE;    // sn_sky_file

extern const option_type OPTION_FLOAT_OR_NIL; // float, negative for nil; detail: an option_range
extern const option_type OPTION_BLEND;        // sn_blend, which may be nil
extern const option_type OPTION_SPRITE_BLEND; // sn_blend: alpha or additive
extern const option_range RANGE_BRIGHTNESS;

// These read an sn_mount.
extern const option_type OPTION_MOUNT_PARENT, OPTION_MOUNT_OFFSET, OPTION_MOUNT_POSITION,
    OPTION_MOUNT_DIRECTION;

// clang-format off
#define MOUNT_OPTIONS(def_type, field)                               \
    {"parent", &OPTION_MOUNT_PARENT, offsetof(def_type, field)},     \
    {"offset", &OPTION_MOUNT_OFFSET, offsetof(def_type, field)},     \
    {"position", &OPTION_MOUNT_POSITION, offsetof(def_type, field)}, \
    {"direction", &OPTION_MOUNT_DIRECTION, offsetof(def_type, field)}
// clang-format on

// What an object_kind's `attach` does.
void mount_attach(lua_State *L, sn_mount *mount, sn_handle attachment, bool on);
