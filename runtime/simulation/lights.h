// Point and spot lights. They are part of the appearances: in the heap, and not hashed.
#pragma once

#include "simulation/appearance.h"
#include "simulation/mount.h"

enum { SN_MAX_LIGHTS = 4096 };

// An intensity is in watts per steradian, and a radiance of 1 is shown as white, as in Blender. glTF has
// candela and lux, which Blender's exporter finds with this factor.
#define SN_LUMENS_PER_WATT 683.0f
#define SN_MAX_LIGHT_INTENSITY 1e6f
#define SN_MIN_LIGHT_RANGE 1e-3f
#define SN_MAX_LIGHT_RANGE 1e5f

typedef enum sn_light_type { SN_LIGHT_POINT, SN_LIGHT_SPOT } sn_light_type;

typedef struct sn_light_def {
    sn_mount mount;
    sn_light_type type;
    sn_written_color color;
    float intensity;
    float range;       // metres; negative for as far as it can be seen
    float radius;      // of its source
    float angle;       // of a spot: radians from its axis to where it ends
    float inner_angle; // to where it starts to fade; negative for three quarters of `angle`
    bool shadows;
    bool enabled;
} sn_light_def;

typedef struct sn_light {
    sn_light_def def;
    sn_mount previous; // as the latest tick found it
} sn_light;

sn_light_def sn_default_light_def(void);

sn_handle sn_light_create(const struct sn_simulation *simulation, const sn_light_def *def, sn_error *error);
void sn_light_destroy(const struct sn_simulation *simulation, sn_handle light);

// NULL once it, or its parent, has been destroyed. Its def may be changed in place.
sn_light *sn_light_find(const struct sn_simulation *simulation, sn_handle light);

void sn_lights_begin_tick(const struct sn_simulation *simulation);
