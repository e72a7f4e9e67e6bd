#include "render/gl/finishing.h"

#include "render/gl/surfaces.h"

// Averages the samples of each pixel, as linear values.
static const sn_target *resolve(sn_finishing *finishing, const sn_target *scene)
{
    sn_target_def def = scene->def;
    if (def.samples == 0)
        return scene;
    if (!sn_target_bind(&finishing->resolved, (sn_target_def){def.width, def.height, 0, def.color_format}))
        return NULL;
    sn_target_copy(scene, finishing->resolved.framebuffer, def.width, def.height);
    return &finishing->resolved;
}

static bool filter(const sn_frame *frame, const sn_target *from, sn_target *to, sn_target_def def,
                   unsigned variant)
{
    if (!sn_target_bind(to, def))
        return false;
    gl.BindTexture(GL_TEXTURE_2D, from->color);
    sn_frame_cover(frame, SN_SHADER_BLOOM, variant);
    return true;
}

// Halves the bright parts down to a few rows, and mixes each level evenly into the result on the way back up.
// So the glow is as wide, against the picture, at any size, and holds as much light as it was given.
static bool spread_bloom(sn_finishing *finishing, const sn_frame *frame, const sn_target *scene)
{
    sn_target *levels = finishing->bloom;
    int count = 0;
    for (const sn_target *from = scene; count == 0 || (count < SN_MAX_BLOOM_LEVELS && from->def.height > 16);
         from = &levels[count++]) {
        sn_target_def def = {(from->def.width + 1) / 2, (from->def.height + 1) / 2, 0, GL_RGBA16F};
        if (!filter(frame, from, &levels[count], def, count == 0 ? SN_VARIANT_BRIGHT : 0))
            return false;
    }
    gl.Enable(GL_BLEND);
    gl.BlendFunc(GL_ONE_MINUS_CONSTANT_ALPHA, GL_CONSTANT_ALPHA);
    for (int level = count - 2; level >= 0; level--) {
        gl.BlendColor(0, 0, 0, 1 / (float)(count - level));
        filter(frame, &levels[level + 1], &levels[level], levels[level].def, SN_VARIANT_ENLARGE);
    }
    gl.Disable(GL_BLEND);
    gl.ActiveTexture(GL_TEXTURE0 + SN_UNIT_BLOOM);
    gl.BindTexture(GL_TEXTURE_2D, levels[0].color);
    gl.ActiveTexture(GL_TEXTURE0);
    return true;
}

// False if there is none that compiles.
static bool run_effect(sn_finishing *finishing, const sn_frame *frame, const sn_target *scene,
                       GLuint framebuffer, int width, int height)
{
    const sn_environment *environment = &frame->list->environment;
    const sn_program *program =
        environment->effect ? sn_use_game_program(frame->programs, SN_SHADER_EFFECT, 0, *environment->effect)
                            : NULL;
    if (!program ||
        (program->game->reads_depth && !sn_target_copy_depth(scene, &finishing->depth, SN_UNIT_DEPTH)))
        return false;
    sn_set_game_uniforms(frame, program, &environment->uniforms, true);
    gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl.Viewport(0, 0, width, height);
    gl.BindTexture(GL_TEXTURE_2D, finishing->encoded.color);
    gl.DrawArrays(GL_TRIANGLES, 0, 3);
    frame->stats->draw_calls++;
    return true;
}

bool sn_finish_scene(sn_finishing *finishing, const sn_frame *frame, const sn_target *scene,
                     GLuint framebuffer, int width, int height)
{
    const sn_target *resolved = resolve(finishing, scene);
    if (!resolved || (frame->variant & SN_VARIANT_BLOOM && !spread_bloom(finishing, frame, resolved)))
        return false;
    sn_target_def def = {scene->def.width, scene->def.height, 0, GL_RGBA8};
    bool is_last = def.width == width && def.height == height && !frame->list->environment.effect;
    gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl.Viewport(0, 0, width, height);
    if (!is_last && !sn_target_bind(&finishing->encoded, def))
        return false;
    gl.BindTexture(GL_TEXTURE_2D, resolved->color);
    sn_frame_cover(frame, SN_SHADER_FINISH, frame->variant & SN_VARIANT_BLOOM ? frame->variant : 0);
    if (!is_last && !run_effect(finishing, frame, scene, framebuffer, width, height))
        sn_target_copy(&finishing->encoded, framebuffer, width, height);
    return true;
}

void sn_finishing_free(sn_finishing *finishing)
{
    sn_target_free(&finishing->resolved);
    sn_target_free(&finishing->encoded);
    sn_target_free(&finishing->depth);
    for (int level = 0; level < SN_MAX_BLOOM_LEVELS; level++)
        sn_target_free(&finishing->bloom[level]);
}
