#include "import/fbx/skin.h"

bool sn_fbx_is_skinned(const sn_fbx_object *model)
{
    const sn_fbx_link *geometry = sn_fbx_next_of(model->members, "Geometry");
    const sn_fbx_link *skin = geometry ? sn_fbx_next_of(geometry->object->members, "Skin") : NULL;
    return skin && sn_fbx_next_of(skin->object->members, "Cluster");
}

static const sn_fbx_object *find_cluster(const sn_fbx_object *geometry, const sn_fbx_object *bone)
{
    SN_FBX_FOR_MEMBERS (skin, geometry, "Skin") {
        SN_FBX_FOR_MEMBERS (cluster, skin->object, "Cluster")
            SN_FBX_FOR_MEMBERS (link, cluster->object, "Model")
                if (link->object == bone)
                    return cluster->object;
    }
    return NULL;
}

bool sn_fbx_find_inverse_bind(const sn_fbx *fbx, const sn_fbx_object *model, const sn_fbx_object *bone,
                              sn_affine *matrix)
{
    SN_FBX_FOR_MEMBERS (geometry, model, "Geometry") {
        const sn_fbx_object *cluster = find_cluster(geometry->object, bone);
        sn_fbx_numbers columns =
            sn_fbx_array(cluster ? cluster->record : NULL, "Transform", fbx->importer->arena);
        if (columns.count != 16)
            continue;
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 4; column++)
                matrix->m[row][column] = (float)columns.items[column * 4 + row];
        return true;
    }
    return false;
}

void sn_fbx_warn_of_skin(const sn_fbx *fbx, const sn_fbx_object *model)
{
    SN_FBX_FOR_MEMBERS (geometry, model, "Geometry") {
        SN_FBX_FOR_MEMBERS (skin, geometry->object, "Skin") {
            const sn_fbx_record *record = skin->object->record;
            bool is_dual = sn_fbx_text_is(sn_fbx_value_at(sn_fbx_child(record, "SkinningType"), 0)->text,
                                          "DualQuaternion");
            sn_fbx_numbers shares = sn_fbx_array(record, "BlendWeights", fbx->importer->arena);
            for (size_t i = 0; i < shares.count; i++)
                is_dual |= shares.items[i] > 0;
            if (is_dual)
                SN_IMPORTER_WARN(fbx->importer, "a skin of dual quaternions is blended linearly");
            if (geometry->object->owner != model)
                SN_IMPORTER_WARN(
                    fbx->importer,
                    "\"%.100s\" shares its skinned mesh, whose instances all lie where its bones are",
                    model->name);
            if (sn_fbx_next_of(skin->next, "Skin"))
                SN_IMPORTER_WARN(fbx->importer, "\"%.100s\" has several skins, and only one of them is used",
                                 model->name);
        }
    }
}
