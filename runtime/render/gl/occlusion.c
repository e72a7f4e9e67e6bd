#include "render/gl/occlusion.h"

static bool estimate(sn_occlusion *occlusion, const sn_frame *frame, const sn_target *scene)
{
    int width = scene->def.width, height = scene->def.height;
    if (!sn_target_bind(&occlusion->depth, (sn_target_def){width, height, .depth = true}))
        return false;
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, scene->framebuffer);
    gl.BlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    if (!sn_target_bind(&occlusion->estimate,
                        (sn_target_def){(width + 1) / 2, (height + 1) / 2, 0, GL_RGBA8}))
        return false;
    gl.ActiveTexture(GL_TEXTURE0 + SN_UNIT_DEPTH);
    gl.BindTexture(GL_TEXTURE_2D, occlusion->depth.depth);
    gl.ActiveTexture(GL_TEXTURE0);
    sn_frame_cover(frame, SN_SHADER_OCCLUSION);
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
    sn_frame_cover(frame, SN_SHADER_SHADE);
    gl.DepthFunc(GL_LEQUAL);
    gl.Disable(GL_BLEND);
}

void sn_occlusion_free(sn_occlusion *occlusion)
{
    sn_target_free(&occlusion->depth);
    sn_target_free(&occlusion->estimate);
}
