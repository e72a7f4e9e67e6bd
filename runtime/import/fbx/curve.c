#include "import/fbx/curve.h"

#include "import/fbx/tangents.h"

#include <math.h>
#include <string.h>

enum { ATTRIBUTES_PER_RUN = 4, FIRST_VERSION_WITH_BITS = 7200 };

static uint32_t low_bits(double number)
{
    return fabs(number) < 0x1p32 ? (uint32_t)(int64_t)number : 0;
}

// Later text files spell each attribute's bits as an integer.
static float read_attribute(double stored, bool is_bits)
{
    float value = (float)stored;
    uint32_t bits = low_bits(stored);
    if (is_bits)
        memcpy(&value, &bits, sizeof value);
    return isfinite(value) ? value : 0;
}

// Keys share their flags and attributes in runs.
static void read_attributes(const sn_fbx *fbx, const sn_fbx_record *record, sn_fbx_key *keys, size_t count)
{
    sn_arena *arena = fbx->importer->arena;
    sn_fbx_numbers runs = sn_fbx_array(record, "KeyAttrRefCount", arena),
                   flags = sn_fbx_array(record, "KeyAttrFlags", arena),
                   attributes = sn_fbx_array(record, "KeyAttrDataFloat", arena);
    bool is_bits = fbx->version >= FIRST_VERSION_WITH_BITS &&
                   !sn_fbx_value_at(sn_fbx_child(record, "KeyAttrDataFloat"), 0)->item_type;
    for (size_t run = 0, key = 0; run < runs.count && run < flags.count; run++) {
        for (uint32_t left = low_bits(runs.items[run]); left > 0 && key < count; left--, key++) {
            keys[key].flags = low_bits(flags.items[run]);
            for (size_t i = 0; i < 3 && run < attributes.count / ATTRIBUTES_PER_RUN; i++)
                keys[key].attributes[i] =
                    read_attribute(attributes.items[ATTRIBUTES_PER_RUN * run + i], is_bits);
        }
    }
}

static bool read_curve(const sn_fbx *fbx, const sn_fbx_record *record, sn_fbx_curve *curve)
{
    sn_arena *arena = fbx->importer->arena;
    sn_fbx_numbers times = sn_fbx_array(record, "KeyTime", arena),
                   values = sn_fbx_array(record, "KeyValueFloat", arena);
    sn_fbx_key *keys = times.count == values.count ? SN_ARENA_NEW(arena, sn_fbx_key, times.count) : NULL;
    for (size_t i = 0; keys && i < times.count; i++) {
        keys[i] = (sn_fbx_key){times.items[i] / fbx->ticks_per_second, (float)values.items[i]};
        if (!isfinite(keys[i].time) || (i > 0 && keys[i].time < keys[i - 1].time))
            return false;
    }
    if (!keys)
        return false;
    curve->keys = keys;
    curve->count = (int)times.count;
    read_attributes(fbx, record, keys, times.count);
    sn_fbx_solve_tangents(keys, curve->count);
    curve->varies = false;
    for (const sn_fbx_key *key = keys; key + 1 < keys + curve->count; key++)
        curve->varies |= key[0].value != key[1].value ||
                         (sn_fbx_key_is_cubic(key) && (key[0].right.slope != 0 || key[1].left.slope != 0));
    if (curve->varies &&
        (sn_fbx_child(record, "Pre-Extrapolation") || sn_fbx_child(record, "Post-Extrapolation")))
        SN_IMPORTER_WARN(fbx->importer, "curves do not repeat or go on beyond their keys; bake the clips");
    return true;
}

// A stack has layers, which have a curve node for each property that they drive.
static const sn_fbx_object *find_curve_node(const sn_fbx *fbx, const sn_fbx_object *stack,
                                            const sn_fbx_object *object, const char *property)
{
    const sn_fbx_object *found = NULL;
    SN_FBX_FOR_MEMBERS (link, object, "AnimationCurveNode") {
        const sn_fbx_object *layer = link->object->owner;
        if (!layer || layer->owner != stack || !sn_fbx_text_is(link->property, property))
            continue;
        if (found && found->members && link->object->members)
            SN_IMPORTER_WARN(fbx->importer,
                             "the clip \"%.100s\" has layers, and only the lowest is played; bake it",
                             stack->name);
        if (!found || !found->members || (link->object->members && layer->rank < found->owner->rank))
            found = link->object;
    }
    return found;
}

bool sn_fbx_read_curves(const sn_fbx *fbx, const sn_fbx_object *stack, const sn_fbx_object *object,
                        const char *property, sn_fbx_curve *curves, int count)
{
    static const char *const axes[] = {"d|X", "d|Y", "d|Z"};
    const sn_fbx_object *node = find_curve_node(fbx, stack, object, property);
    for (int i = 0; node && node->members && i < count && i < 3; i++) {
        if (count > 1)
            curves[i].constant = (float)sn_fbx_number(node, axes[i], curves[i].constant);
        SN_FBX_FOR_MEMBERS (link, node, "AnimationCurve")
            if ((count == 1 || sn_fbx_text_is(link->property, axes[i])) &&
                !read_curve(fbx, link->object->record, &curves[i]))
                return sn_fail(fbx->importer->error,
                               "a curve of \"%.100s\" in the clip \"%.100s\" is damaged", object->name,
                               stack->name);
    }
    return true;
}

float sn_fbx_curve_at(const sn_fbx_curve *curve, double time)
{
    if (!curve->varies)
        return curve->count > 0 ? curve->keys[0].value : curve->constant;
    int low = 0;
    for (int high = curve->count; high - low > 1;)
        *(curve->keys[(low + high) / 2].time <= time ? &low : &high) = (low + high) / 2;
    const sn_fbx_key *key = &curve->keys[low], *next = key + 1;
    if (time <= key->time || low == curve->count - 1)
        return key->value;
    if (sn_fbx_key_is_cubic(key))
        return (float)sn_fbx_cubic_at(key, time);
    if (key->flags & SN_FBX_CONSTANT)
        return key->flags & SN_FBX_CONSTANT_NEXT ? next->value : key->value;
    return (float)(key->value + (next->value - key->value) * (time - key->time) / (next->time - key->time));
}

bool sn_fbx_curve_jumps(const sn_fbx_curve *curve, int index, double *time)
{
    const sn_fbx_key *key = &curve->keys[index], *next = key + 1;
    if (index + 1 == curve->count || !(key->flags & SN_FBX_CONSTANT) || key->value == next->value)
        return false;
    *time = key->flags & SN_FBX_CONSTANT_NEXT ? key->time + SN_FBX_INSTANT : next->time - SN_FBX_INSTANT;
    return true;
}
