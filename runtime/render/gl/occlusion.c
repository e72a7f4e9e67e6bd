#include "render/gl/occlusion.h"

static bool estimate(sn_occlusion *occlusion, const sn_frame *frame, const sn_target *scene)
{
    sn_target_def half = {(scene->def.width + 1) / 2, (scene->def.height + 1) / 2, 0, GL_RGBA8};
    if (!sn_target_copy_depth(scene, &occlusion->depth, SN_UNIT_DEPTH) ||
        !sn_target_bind(&occlusion->estimate, half))
        return false;
    sn_frame_cover(frame, SN_SHADER_OCCLUSION, 0);
    return true;
}

void sn_occlusion_apply(sn_occlusion *occlusion, const sn_frame *frame, sn_target *scene)
{
    bool estimated = estimate(occlusion, frame, scene);
    if (!sn_target_bind(scene, scene->def) || !estimated)
        return;
    gl.BindTexture(GL_TEXTURE_2D, occlusion->estimate.color);
    gl.Enable(GL_BLEND);
    gl.BlendFunc(GL_ZERO, GL_SRC_COLOR);
    gl.DepthFunc(GL_GREATER); // everywhere but on the sky
    sn_frame_cover(frame, SN_SHADER_SHADE, 0);
    gl.DepthFunc(GL_LEQUAL);
    gl.Disable(GL_BLEND);
}

void sn_occlusion_free(sn_occlusion *occlusion)
{
    sn_target_free(&occlusion->depth);
    sn_target_free(&occlusion->estimate);
}
