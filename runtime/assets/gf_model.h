/* Models: a tree of bones, and meshes whose parts share buffers and effects. Names may be null. */
#ifndef GF_MODEL_H
#define GF_MODEL_H

#include "gf_buffer.h"
#include "gf_effect.h"

GFI_BEGIN_C

typedef struct GfModelBone GfModelBone;

/** The bones that hang from one bone. */
typedef struct GfModelBoneChildren {
    GfModelBone **items;
    size_t count;
} GfModelBoneChildren;

/** Parents and children agree, and form no cycle. */
struct GfModelBone {
    GfString name;
    uint32_t index;      /**< In the model's `bones`. */
    GfMat4 transform;    /**< Relative to the parent. */
    GfModelBone *parent; /**< May be NULL. */
    GfModelBoneChildren children;
};

/** The bones of a model. */
typedef struct GfModelBoneList {
    GfModelBone *items;
    size_t count;
} GfModelBoneList;

/** A list of triangles. Both ranges lie within their buffers; a buffer is NULL only if its range is
 *  empty. The values of the indices are not checked. */
typedef struct GfModelMeshPart {
    uint32_t vertex_offset, vertex_count;
    uint32_t start_index, primitive_count;
    GfVertexBuffer *vertex_buffer;
    GfIndexBuffer *index_buffer;
    GfAny effect; /**< A stock effect, a GfEffectMaterial or a type of the game's. */
    GfAny tag;
} GfModelMeshPart;

/** The parts of a mesh. */
typedef struct GfModelMeshPartList {
    GfModelMeshPart *items;
    size_t count;
} GfModelMeshPartList;

/** Parts that move with one bone. */
typedef struct GfModelMesh {
    GfString name;
    GfModelBone *parent_bone; /**< May be NULL. */
    GfSphere bounding_sphere;
    GfModelMeshPartList parts;
    GfAny tag;
} GfModelMesh;

/** The meshes of a model. */
typedef struct GfModelMeshList {
    GfModelMesh *items;
    size_t count;
} GfModelMeshList;

/** Meshes on a tree of bones. */
typedef struct GfModel {
    GfModelBoneList bones;
    GfModelMeshList meshes;
    GfModelBone *root; /**< May be NULL. */
    GfAny tag;
    void *user; /**< The game's; NULL at first. */
} GfModel;

/** Loads and pins a model, which the manager owns. NULL on failure: see gf_content_error. */
GfModel *gf_model_load(GfContent *content, const char *name);

/** From a load hook: loads an asset as a dependency of the one being loaded, with no pin. The
 *  manager owns it. NULL on failure: see gf_content_error. */
GfModel *gf_model_need(GfContent *content, const char *name);

/** Returns the model, which its asset owns, or NULL if `any` holds something else. */
GfModel *gf_model_from_any(GfAny any);

/* ---- Internal from here on. ---- */

extern const GfiType gfi_type_model;

GFI_END_C

#endif
