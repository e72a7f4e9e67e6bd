// The objects of an FBX file, their properties, and the links between them.
//
// Assimp reads an FBX file's meshes and materials. Each of its versions gets transforms, bind poses, blend
// shapes or curves wrong in another way, and all confuse nodes of one name, so those are taken from here.
#pragma once

#include "import/fbx/records.h"
#include "import/importer.h"

// From an object to one that belongs to it: a model's geometry, a cluster's bone, a property's curve node.
typedef struct sn_fbx_link {
    const struct sn_fbx_object *object;
    sn_fbx_text property; // that it drives, if any
    struct sn_fbx_link *next;
} sn_fbx_link;

typedef struct sn_fbx_object {
    const sn_fbx_record *record;
    const sn_fbx_record *defaults; // the file's template for its type, or NULL
    const char *name;
    sn_fbx_link *members, *last_member; // in the file's order
    const struct sn_fbx_object *owner; // the last that it was linked to, or NULL; for a curve node, its layer
    int rank;                          // of that link among the file's
} sn_fbx_object;

typedef struct sn_fbx {
    sn_importer *importer;
    sn_fbx_object *objects; // in the file's order
    int object_count;
    sn_fbx_object settings;
    double ticks_per_second;
    double version; // such as 7400
} sn_fbx;

// A zero must follow `file`. Replaces it with a copy for Assimp, which has no animation and no blend shapes,
// and in which models are named so that sn_fbx_object_named finds them. Fails without an error, and leaves
// `file` alone, if it is damaged.
bool sn_fbx_open(sn_fbx *fbx, sn_importer *importer, sn_span *file);

// The object that Assimp calls this, or NULL.
const sn_fbx_object *sn_fbx_object_named(const sn_fbx *fbx, const char *alias);

// Whether its type ("Model") or its subtype ("Cluster") is that.
bool sn_fbx_is(const sn_fbx_object *object, const char *type);

// Goes through an object's members of a type.
#define SN_FBX_FOR_MEMBERS(link, owner, type)                                        \
    for (const sn_fbx_link *(link) = sn_fbx_next_of((owner)->members, type); (link); \
         (link) = sn_fbx_next_of((link)->next, type))
const sn_fbx_link *sn_fbx_next_of(const sn_fbx_link *link, const char *type);

// Properties, from the object or else its template.
double sn_fbx_number(const sn_fbx_object *object, const char *name, double fallback);
sn_vec3 sn_fbx_vector(const sn_fbx_object *object, const char *name, float fallback);

// From the file's units and axes to metres and Y up.
sn_trs sn_fbx_root(const sn_fbx *fbx);
