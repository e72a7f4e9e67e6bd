#include "character/morphs.h"

#include "animation/names.h"
#include "core/hash.h"
#include <sinew/character/morph.h>

#include <string.h>

static const float MAX_WEIGHT = 1e3f;

typedef struct sn_morph_weight {
    float animated, held;
    float ticked, previous; // as the latest tick and the one before it left it, for drawing between them
    bool is_held;
} sn_morph_weight;

static float present_weight(const sn_morph_weight *weight)
{
    return weight->is_held ? weight->held : weight->animated;
}

void sn_animate_morphs(sn_character *character)
{
    float animated[SN_MAX_MORPHS];
    sn_animator_evaluate_morphs(character->animator, animated);
    for (int i = 0; i < character->def.model->morph_count; i++) {
        sn_morph_weight *weight = &character->morphs[i];
        weight->animated = animated[i];
        weight->previous = character->figure.is_cut ? present_weight(weight) : weight->ticked;
        weight->ticked = present_weight(weight);
    }
}

void sn_bind_morphs(sn_cast *cast, sn_character *character, const sn_model *old)
{
    const sn_model *model = character->def.model;
    sn_morph_weight *old_weights = character->morphs;
    character->morphs = NULL;
    if (model->morph_count > 0) {
        character->morphs = SN_HEAP_NEW(cast->env.heap, sn_morph_weight, model->morph_count);
        for (int i = 0; old_weights && i < model->morph_count; i++) {
            int was = sn_model_find_morph(old, model->morphs[i].name);
            if (was >= 0)
                character->morphs[i] = old_weights[was];
        }
        sn_animate_morphs(character);
        for (int i = 0; i < model->morph_count; i++)
            character->morphs[i].previous = character->morphs[i].ticked;
    }
    sn_heap_free(cast->env.heap, old_weights);
}

uint64_t sn_hash_morphs(const sn_character *character, uint64_t seed)
{
    for (int i = 0; i < character->def.model->morph_count; i++) {
        float numbers[] = {present_weight(&character->morphs[i]), character->morphs[i].is_held};
        seed = SN_HASH_VALUE(seed, numbers);
    }
    return seed;
}

static bool hold(sn_cast *cast, sn_character_id id, const char *name, bool is_held, float weight,
                 sn_error *error)
{
    sn_character *character = sn_character_to_change(cast, id, error);
    if (!character)
        return false;
    const sn_model *model = character->def.model;
    if (model->morph_count == 0)
        return sn_fail(error, "%s has no morphs", model->name);
    int first =
        sn_name_find(SN_NAME_LIST(model->morphs, model->morph_count), name, "a morph of the model", error);
    for (int i = first; first >= 0 && i < model->morph_count; i++) {
        if (strcmp(model->morphs[i].name, name) == 0) {
            character->morphs[i].is_held = is_held;
            character->morphs[i].held = weight;
        }
    }
    return first >= 0;
}

bool sn_character_set_morph(sn_cast *cast, sn_character_id id, const char *name, float weight,
                            sn_error *error)
{
    if (!(fabsf(weight) <= MAX_WEIGHT))
        return sn_fail(error, "a morph's weight must be from %g to %g, not %g", -MAX_WEIGHT, MAX_WEIGHT,
                       weight);
    return hold(cast, id, name, true, weight, error);
}

bool sn_character_release_morph(sn_cast *cast, sn_character_id id, const char *name, sn_error *error)
{
    return hold(cast, id, name, false, 0, error);
}

void sn_character_morph_weights(const sn_cast *cast, sn_character_id id, float alpha, float *weights)
{
    const sn_character *character = sn_find_character(cast, id);
    for (int i = 0; character && i < character->def.model->morph_count; i++) {
        float present = present_weight(&character->morphs[i]);
        weights[i] = alpha >= 1 ? present : sn_lerpf(character->morphs[i].previous, present, alpha);
    }
}
