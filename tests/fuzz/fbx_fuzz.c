// The part of an FBX file that Sinew reads itself, with each model below the one before it.
#include "fuzz.h"

#include "import/fbx/rig.h"
#include "import/fbx/shapes.h"
#include "import/fbx/skin.h"

#include <string.h>

enum { MEMORY = 64 << 20, MOST_MODELS = 16 };

static void read_models(const sn_fbx *fbx)
{
    sn_source_node nodes[2 * MOST_MODELS] = {0};
    int *count = &fbx->importer->source.node_count;
    for (int i = 0; i < fbx->object_count && *count < MOST_MODELS; i++) {
        const char *alias = sn_arena_format(fbx->importer->arena, "%x_", (unsigned)i);
        if (alias && sn_fbx_is(&fbx->objects[i], "Model")) {
            nodes[*count] = (sn_source_node){.name = alias, .parent = *count - 1};
            ++*count;
        }
    }
    sn_fbx_rig rig;
    if (!sn_fbx_read_nodes(&rig, fbx, nodes))
        return;
    for (const sn_fbx_node *node = rig.nodes; node < rig.nodes + rig.node_count; node++) {
        sn_fbx_shapes shapes;
        sn_affine matrix = sn_fbx_geometric_transform(node->model);
        uint32_t points[3];
        if (sn_fbx_read_shapes(fbx, node->model, &shapes))
            sn_fbx_match_points(&shapes, (sn_vertex[3]){0}, 3, points);
        sn_fbx_find_inverse_bind(fbx, node->model, rig.nodes[0].model, &matrix);
        sn_fbx_warn_of_skin(fbx, node->model);
        sn_fbx_is_hidden(fbx, node);
    }
    sn_fbx_root(fbx);
    sn_fbx_read_motion(&rig);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sn_arena arena = sn_arena_make(MEMORY, NULL);
    sn_importer importer = {.arena = &arena};
    uint8_t *terminated = SN_ARENA_NEW(&arena, uint8_t, size + 1);
    sn_fbx fbx;
    if (terminated && sn_fbx_open(&fbx, &importer, &(sn_span){memcpy(terminated, data, size), size}))
        read_models(&fbx);
    sn_arena_free(&arena);
    return 0;
}
