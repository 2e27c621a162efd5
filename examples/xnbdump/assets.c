#include "stock.h"
#include "values.h"

/* Each prints one member of `it`, under its own name. */
#define INTEGER(member) json_integer(&dump->json, #member, it->member)
#define FLOAT(member) json_float(&dump->json, #member, it->member)
#define FLOATS(member) json_floats(&dump->json, #member, &it->member, sizeof it->member)
#define BOOL(member) json_bool(&dump->json, #member, it->member)
#define STRING(member) json_string(&dump->json, #member, it->member.data, it->member.size)
#define BYTES(member) dump_bytes(dump, #member, it->member)
#define ANY(member) dump_any(dump, #member, it->member)
#define LIST(member, dump_item)                         \
    do {                                                \
        json_open(&dump->json, #member, '[');           \
        for (size_t i = 0; i < it->member.count; i++) { \
            json_open(&dump->json, NULL, '{');          \
            dump_item(dump, &it->member.items[i]);      \
            json_close(&dump->json, '}');               \
        }                                               \
        json_close(&dump->json, ']');                   \
    } while (0)
#define OBJECT(key, object, Type, dump_members)      \
    do {                                             \
        if (dump_open(dump, key, (object), #Type)) { \
            dump_members(dump, (object));            \
            json_close(&dump->json, '}');            \
        }                                            \
    } while (0)
#define TEXTURE(member) OBJECT(#member, it->member, GfTexture2D, texture2d)

static void levels(Dump *dump, GfTextureLevels all) {
    json_open(&dump->json, "levels", '[');
    for (size_t i = 0; i < all.count; i++) {
        dump_bytes(dump, NULL, all.items[i]);
    }
    json_close(&dump->json, ']');
}

static void texture2d(Dump *dump, const GfTexture2D *it) {
    INTEGER(format), INTEGER(width), INTEGER(height), BOOL(xbox), levels(dump, it->levels);
}

static void texture3d(Dump *dump, const GfTexture3D *it) {
    INTEGER(format), INTEGER(width), INTEGER(height), INTEGER(depth), BOOL(xbox);
    levels(dump, it->levels);
}

static void texture_cube(Dump *dump, const GfTextureCube *it) {
    INTEGER(format), INTEGER(width), BOOL(xbox), levels(dump, it->levels);
}

static void glyph(Dump *dump, const GfGlyph *it) {
    INTEGER(character);
    dump_rect(dump, "bounds", it->bounds);
    dump_rect(dump, "cropping", it->cropping);
    FLOATS(kerning);
}

static void sprite_font(Dump *dump, const GfSpriteFont *it) {
    TEXTURE(texture);
    INTEGER(line_spacing), FLOAT(spacing), BOOL(has_default_character), INTEGER(default_character);
    LIST(glyphs, glyph);
}

static void sound_effect(Dump *dump, const GfSoundEffect *it) {
    INTEGER(format_tag), INTEGER(channels), INTEGER(sample_rate), INTEGER(bytes_per_second);
    INTEGER(block_align), INTEGER(bits_per_sample), BYTES(format), BYTES(samples);
    INTEGER(loop_start), INTEGER(loop_length), INTEGER(duration_ms), BOOL(xbox);
}

static void song(Dump *dump, const GfSong *it) {
    STRING(file), INTEGER(duration_ms);
}

static void video(Dump *dump, const GfVideo *it) {
    STRING(file), INTEGER(duration_ms), INTEGER(width), INTEGER(height);
    FLOAT(frames_per_second), INTEGER(soundtrack);
}

static void effect(Dump *dump, const GfEffect *it) {
    BYTES(code), BOOL(xbox);
}

static void effect_material(Dump *dump, const GfEffectMaterial *it) {
    OBJECT("effect", it->effect, GfEffect, effect);
    ANY(parameters);
}

static void basic_effect(Dump *dump, const GfBasicEffect *it) {
    TEXTURE(texture);
    FLOATS(diffuse_color), FLOATS(emissive_color), FLOATS(specular_color), FLOAT(specular_power);
    FLOAT(alpha), BOOL(vertex_color_enabled);
}

static void alpha_test_effect(Dump *dump, const GfAlphaTestEffect *it) {
    TEXTURE(texture);
    INTEGER(alpha_function), INTEGER(reference_alpha), FLOATS(diffuse_color), FLOAT(alpha);
    BOOL(vertex_color_enabled);
}

static void dual_texture_effect(Dump *dump, const GfDualTextureEffect *it) {
    TEXTURE(texture);
    TEXTURE(texture2);
    FLOATS(diffuse_color), FLOAT(alpha), BOOL(vertex_color_enabled);
}

static void environment_map_effect(Dump *dump, const GfEnvironmentMapEffect *it) {
    TEXTURE(texture);
    OBJECT("environment_map", it->environment_map, GfTextureCube, texture_cube);
    FLOAT(environment_map_amount), FLOATS(environment_map_specular), FLOAT(fresnel_factor);
    FLOATS(diffuse_color), FLOATS(emissive_color), FLOAT(alpha);
}

static void skinned_effect(Dump *dump, const GfSkinnedEffect *it) {
    TEXTURE(texture);
    INTEGER(weights_per_vertex), FLOATS(diffuse_color), FLOATS(emissive_color);
    FLOATS(specular_color), FLOAT(specular_power), FLOAT(alpha);
}

static void vertex_element(Dump *dump, const GfVertexElement *it) {
    INTEGER(offset), INTEGER(format), INTEGER(usage), INTEGER(usage_index);
}

static void vertex_declaration(Dump *dump, const GfVertexDeclaration *it) {
    INTEGER(stride);
    LIST(elements, vertex_element);
}

static void vertex_buffer(Dump *dump, const GfVertexBuffer *it) {
    OBJECT("declaration", it->declaration, GfVertexDeclaration, vertex_declaration);
    INTEGER(vertex_count), BYTES(data), BOOL(xbox);
}

static void index_buffer(Dump *dump, const GfIndexBuffer *it) {
    INTEGER(index_size), INTEGER(index_count), BYTES(data), BOOL(xbox);
}

static void bone_index(Dump *dump, const char *key, const GfModelBone *bone) {
    json_integer(&dump->json, key, bone ? (int64_t)bone->index : -1);
}

static void bone(Dump *dump, const GfModelBone *it) {
    STRING(name), FLOATS(transform), bone_index(dump, "parent", it->parent);
    json_open(&dump->json, "children", '[');
    for (size_t i = 0; i < it->children.count; i++) {
        bone_index(dump, NULL, it->children.items[i]);
    }
    json_close(&dump->json, ']');
}

static void part(Dump *dump, const GfModelMeshPart *it) {
    INTEGER(vertex_offset), INTEGER(vertex_count), INTEGER(start_index), INTEGER(primitive_count);
    OBJECT("vertex_buffer", it->vertex_buffer, GfVertexBuffer, vertex_buffer);
    OBJECT("index_buffer", it->index_buffer, GfIndexBuffer, index_buffer);
    ANY(effect), ANY(tag);
}

static void mesh(Dump *dump, const GfModelMesh *it) {
    STRING(name), bone_index(dump, "parent_bone", it->parent_bone);
    dump_sphere(dump, "bounding_sphere", it->bounding_sphere);
    LIST(parts, part);
    ANY(tag);
}

static void model(Dump *dump, const GfModel *it) {
    LIST(bones, bone);
    LIST(meshes, mesh);
    bone_index(dump, "root", it->root), ANY(tag);
}

#define TRY(Type, stem)                                     \
    if (gf_##stem##_from_any(any)) {                        \
        OBJECT(key, gf_##stem##_from_any(any), Type, stem); \
        return;                                             \
    }

void dump_asset(Dump *dump, const char *key, GfAny any) {
    /* clang-format off */
    TRY(GfTexture2D, texture2d)
    TRY(GfTexture3D, texture3d)
    TRY(GfTextureCube, texture_cube)
    TRY(GfSpriteFont, sprite_font)
    TRY(GfSoundEffect, sound_effect)
    TRY(GfSong, song)
    TRY(GfVideo, video)
    TRY(GfEffect, effect)
    TRY(GfEffectMaterial, effect_material)
    TRY(GfBasicEffect, basic_effect)
    TRY(GfAlphaTestEffect, alpha_test_effect)
    TRY(GfDualTextureEffect, dual_texture_effect)
    TRY(GfEnvironmentMapEffect, environment_map_effect)
    TRY(GfSkinnedEffect, skinned_effect)
    TRY(GfVertexDeclaration, vertex_declaration)
    TRY(GfVertexBuffer, vertex_buffer)
    TRY(GfIndexBuffer, index_buffer)
    TRY(GfModel, model)
    /* clang-format on */
    json_text(&dump->json, key, gf_any_type_name(any));
}
