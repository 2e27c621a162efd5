#include "gf_model.h"

#include <inttypes.h>

#include "gf_stock.h"

/* The least that each takes in a file, in either version. */
enum {
    GFI_BONE_BYTES = 70,
    GFI_MESH_BYTES = 23,
    GFI_PART_BYTES = 20,
    GFI_FIRST_WIDE_BONE_COUNT = 255
};

/* What a part of version 4 takes from its model and its mesh. */
typedef struct GfiOldBuffers {
    GfVertexDeclaration **declarations;
    size_t declaration_count;
    GfVertexBuffer *vertices;
    GfIndexBuffer *indices;
} GfiOldBuffers;

static GfModelBone *gfi_read_bone(GfReader *reader, const GfModelBoneList *bones,
                                  const char *field) {
    const uint8_t *at = reader->at_;
    uint32_t number = bones->count < GFI_FIRST_WIDE_BONE_COUNT ? gf_read_u8(reader, field)
                                                               : gf_read_u32(reader, field);
    if (number > bones->count) {
        gfi_reader_fail_at(reader, at, GF_ERR_CORRUPT, field,
                           "bone %" PRIu32 " is out of range; the model has %zu", number,
                           bones->count);
        return NULL;
    }
    return number ? &bones->items[number - 1] : NULL;
}

/* A game walks the tree up and down, so neither walk may go on for ever. */
static void gfi_check_tree(GfReader *reader, const uint8_t *at, const GfModelBoneList *bones) {
    static const char field[] = "GfModel.bones";
    struct {
        size_t walk;
        bool listed;
    } *marks = gfi_reader_scratch(reader, bones->count, sizeof *marks, field);
    for (size_t i = 0; i < bones->count && gf_reader_ok(reader); i++) {
        const GfModelBone *bone = &bones->items[i], *up = bone;
        for (; up && !marks[up->index].walk; up = up->parent) {
            marks[up->index].walk = i + 1;
        }
        if (up && marks[up->index].walk == i + 1) {
            gfi_reader_fail_at(reader, at, GF_ERR_CORRUPT, field,
                               "the parents of bone %zu form a cycle", i);
        }
        for (size_t k = 0; k < bone->children.count; k++) {
            const GfModelBone *child = bone->children.items[k];
            if (!child || child->parent != bone || marks[child->index].listed) {
                gfi_reader_fail_at(reader, at, GF_ERR_CORRUPT, field,
                                   "child %zu of bone %zu is none, a repeat or another's", k, i);
                return;
            }
            marks[child->index].listed = true;
        }
    }
}

static void gfi_read_bones(GfReader *reader, GfModelBoneList *bones) {
    bones->items = gfi_read_items(reader, &bones->count, sizeof(GfModelBone), _Alignof(GfModelBone),
                                  GFI_BONE_BYTES, "GfModel.bones");
    for (size_t i = 0; i < bones->count; i++) {
        bones->items[i].index = (uint32_t)i;
        bones->items[i].name = gfi_read_string_object(reader, "GfModelBone.name");
        bones->items[i].transform = gf_read_mat4(reader, "GfModelBone.transform");
    }
    const uint8_t *at = reader->at_;
    for (size_t i = 0; i < bones->count; i++) {
        static const char field[] = "GfModelBone.children";
        GfModelBoneChildren *children = &bones->items[i].children;
        bones->items[i].parent = gfi_read_bone(reader, bones, "GfModelBone.parent");
        children->items = gfi_read_items(reader, &children->count, sizeof(GfModelBone *),
                                         _Alignof(GfModelBone *), 1, field);
        for (size_t k = 0; k < children->count; k++) {
            children->items[k] = gfi_read_bone(reader, bones, field);
        }
        gfi_reader_leave(reader);
    }
    gfi_reader_leave(reader);
    gfi_check_tree(reader, at, bones);
}

static void gfi_check_range(GfReader *reader, const char *field, uint64_t first, uint64_t count,
                            uint32_t available) {
    if (first + count > available) {
        gf_reader_fail(reader, GF_ERR_CORRUPT, field,
                       "%" PRIu64 " from %" PRIu64 " are out of range; the buffer has %" PRIu32,
                       count, first, available);
    }
}

static void gfi_check_part(GfReader *reader, const void *object) {
    const GfModelMeshPart *part = object;
    gfi_check_range(reader, "GfModelMeshPart.vertex_count", part->vertex_offset, part->vertex_count,
                    part->vertex_buffer ? part->vertex_buffer->vertex_count : 0);
    gfi_check_range(reader, "GfModelMeshPart.primitive_count", part->start_index,
                    3 * (uint64_t)part->primitive_count,
                    part->index_buffer ? part->index_buffer->index_count : 0);
}

static void gfi_read_ranges(GfReader *reader, GfModelMeshPart *part) {
    gfi_reader_check_later(reader, reader->at_, gfi_check_part, part);
    part->vertex_offset = gf_read_u32(reader, "GfModelMeshPart.vertex_offset");
    part->vertex_count = gf_read_u32(reader, "GfModelMeshPart.vertex_count");
    part->start_index = gf_read_u32(reader, "GfModelMeshPart.start_index");
    part->primitive_count = gf_read_u32(reader, "GfModelMeshPart.primitive_count");
}

static void gfi_read_part(GfReader *reader, GfModelMeshPart *part) {
    gfi_read_ranges(reader, part);
    part->tag = gf_read_any(reader, "GfModelMeshPart.tag");
    gfi_read_shared(reader, &part->vertex_buffer, &gfi_type_vertex_buffer,
                    "GfModelMeshPart.vertex_buffer");
    gfi_read_shared(reader, &part->index_buffer, &gfi_type_index_buffer,
                    "GfModelMeshPart.index_buffer");
    gf_read_shared(reader, &part->effect, "GfModelMeshPart.effect");
}

/* In version 4 a part chooses how its mesh's bytes are read. The first to start at 0 lends the
 * buffer its declaration, and one that differs gets a buffer of its own over the same bytes. */
static GfVertexBuffer *gfi_view_of(GfReader *reader, GfVertexBuffer *buffer,
                                   GfVertexDeclaration *declaration, uint32_t offset) {
    if (offset > 0 || (buffer->declaration && buffer->declaration != declaration)) {
        GfVertexBuffer *view = gfi_reader_new(reader, &gfi_type_vertex_buffer, "GfModelMesh.parts");
        if (!view) {
            return NULL;
        }
        view->data = (GfBytes){buffer->data.data + offset, buffer->data.size - offset};
        view->xbox = buffer->xbox;
        gfi_reader_stock_hook(reader, &gfi_type_vertex_buffer, view);
        buffer = view;
    }
    buffer->declaration = declaration;
    buffer->vertex_count = (uint32_t)(buffer->data.size / declaration->stride);
    return buffer;
}

static void gfi_read_old_part(GfReader *reader, GfModelMeshPart *part, const GfiOldBuffers *old) {
    static const char field[] = "GfModelMeshPart.vertex_buffer";
    const uint8_t *at = reader->at_;
    uint32_t offset = gf_read_u32(reader, field);
    gfi_read_ranges(reader, part);
    uint32_t index = gf_read_u32(reader, field);
    if (index >= old->declaration_count || !old->declarations[index] || !old->vertices ||
        offset > old->vertices->data.size || offset % 4 != 0) {
        gfi_reader_fail_at(reader, at, GF_ERR_CORRUPT, field,
                           "declaration %" PRIu32 " or offset %" PRIu32 " is out of range", index,
                           offset);
        return;
    }
    part->vertex_buffer = gfi_view_of(reader, old->vertices, old->declarations[index], offset);
    part->index_buffer = old->indices;
    part->tag = gf_read_any(reader, "GfModelMeshPart.tag");
    gf_read_shared(reader, &part->effect, "GfModelMeshPart.effect");
}

/* Never an external reference, as these objects are changed and checked together. */
static void *gfi_read_own(GfReader *reader, const GfiType *type, const char *field) {
    return gfi_read_index_of(reader, type, field) ? gfi_read_new(reader, type, field) : NULL;
}

static void gfi_read_old_declarations(GfReader *reader, GfiOldBuffers *old) {
    static const char field[] = "the model's vertex declarations";
    size_t count = gf_read_count(reader, 1, field);
    old->declarations = gfi_reader_scratch(reader, count, sizeof *old->declarations, field);
    while (old->declaration_count < count && gf_reader_ok(reader)) {
        old->declarations[old->declaration_count++] =
            gfi_read_own(reader, &gfi_type_vertex_declaration, field);
    }
}

/* `old` is NULL for version 5. */
static void gfi_read_mesh(GfReader *reader, const GfModel *model, GfModelMesh *mesh,
                          GfiOldBuffers *old) {
    mesh->name = gfi_read_string_object(reader, "GfModelMesh.name");
    mesh->parent_bone = gfi_read_bone(reader, &model->bones, "GfModelMesh.parent_bone");
    mesh->bounding_sphere = gf_read_sphere(reader, "GfModelMesh.bounding_sphere");
    if (old) {
        old->vertices = gfi_read_own(reader, &gfi_type_vertex_buffer, "the mesh's vertex buffer");
        old->indices = gfi_read_own(reader, &gfi_type_index_buffer, "the mesh's index buffer");
    }
    mesh->tag = gf_read_any(reader, "GfModelMesh.tag");
    mesh->parts.items =
        gfi_read_items(reader, &mesh->parts.count, sizeof(GfModelMeshPart),
                       _Alignof(GfModelMeshPart), GFI_PART_BYTES, "GfModelMesh.parts");
    for (size_t i = 0; i < mesh->parts.count && gf_reader_ok(reader); i++) {
        if (old) {
            gfi_read_old_part(reader, &mesh->parts.items[i], old);
        } else {
            gfi_read_part(reader, &mesh->parts.items[i]);
        }
    }
    gfi_reader_leave(reader);
}

static void gfi_read_model(GfReader *reader, void *out, const char *field) {
    GfModel *model = out;
    GfiOldBuffers buffers = {0}, *old = gf_reader_header(reader)->version == 4 ? &buffers : NULL;
    field = "GfModel.meshes";
    gfi_read_bones(reader, &model->bones);
    if (old) {
        gfi_read_old_declarations(reader, old);
    }
    model->meshes.items = gfi_read_items(reader, &model->meshes.count, sizeof(GfModelMesh),
                                         _Alignof(GfModelMesh), GFI_MESH_BYTES, field);
    for (size_t i = 0; i < model->meshes.count && gf_reader_ok(reader); i++) {
        gfi_read_mesh(reader, model, &model->meshes.items[i], old);
    }
    gfi_reader_leave(reader);
    model->root = gfi_read_bone(reader, &model->bones, "GfModel.root");
    model->tag = gf_read_any(reader, "GfModel.tag");
    gfi_reader_stock_hook(reader, &gfi_type_model, model);
}

GFI_DEFINE_STOCK(GfModel, model, "Graphics", "Model")
