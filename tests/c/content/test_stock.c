/* The stock readers. */
#include "suite.h"

TEST(textures) {
    const GfTexture2D *mips = loaded(gf_texture2d_load(content, "mips"));
    assert_true(mips->format == GF_SURFACE_COLOR && mips->width == 4 && mips->height == 2);
    assert_true(mips->levels.count == 3 && !mips->xbox && !mips->user);
    assert_true(mips->levels.items[0].size == 32 && mips->levels.items[2].size == 4);
    assert_ptr_equal(mips->levels.items[1].data, mips->levels.items[0].data + 32 + 4);
    assert_int_equal(((GfTexture2D *)loaded(gf_texture2d_load(content, "dxt")))->levels.count, 3);
    const GfTexture3D *volume = loaded(gf_texture3d_load(content, "volume"));
    assert_true(volume->depth == 2 && volume->levels.items[1].size == 1);
    const GfTextureCube *cube = loaded(gf_texture_cube_load(content, "cube"));
    assert_true(cube->height == 2 && cube->levels.count == 12);
    assert_int_equal(cube->levels.items[11].data[0], 5);
}

TEST(version_4_formats_are_renumbered) {
    static const int formats[][2] = {
        {1, GF_SURFACE_COLOR_BGRA}, {9, GF_SURFACE_BGR565}, {28, GF_SURFACE_DXT1}};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        File *file = new_file(&world, "old", "$Texture2DReader", 0);
        memcpy(put(file, "v iiii in", 1, formats[i][0], 1, 1, 1, 8, 8)->data + 3, "x\4", 2);
        const GfTexture2D *texture = loaded(gf_texture2d_load(content, "old"));
        assert_true(texture->format == formats[i][1] && texture->xbox);
        gf_content_unload_all(content);
    }
    put(new_file(&world, "old", "$Texture2DReader", 0), "vi", 1, 37)->data[4] = 4;
    assert_refused("old", GF_ERR_UNSUPPORTED, "surface format 37 of version 4");
}

TEST(pvrtc_under_the_code_of_dxt) {
    static const int cases[][4] = {
        /* The stored format, the side, the level's size, and the true format or -1. */
        {6, 8, 32, 53}, {6, 64, 2048, 53}, {5, 64, 1024, 52}, {5, 8, 32, 52},
        {6, 8, 64, 6},  {6, 64, 1024, -1}, {6, 24, 288, 53},  {4, 64, 1024, -1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put(new_file(&world, "ios", "$Texture2DReader", 0), "v iiii in", 1, cases[i][0],
            cases[i][1], cases[i][1], 1, cases[i][2], cases[i][2]);
        const GfTexture2D *texture = gf_texture2d_load(content, "ios");
        assert_int_equal(texture ? texture->format : -1, cases[i][3]);
        gf_content_unload_all(content);
    }
}

static const GfSoundEffect *load_sound(int tag, int block_align, int bits) {
    gf_content_unload_all(content);
    put(new_file(&world, "beep", "$SoundEffectReader", 0), "v i hhiihh in iii", 1, 16, tag, 2, 8000,
        0, block_align, bits, 8, 8, 0, 0, 0);
    return gf_sound_effect_load(content, "beep");
}

TEST(a_sound_has_sizes_to_divide_by) {
    const GfSoundEffect *sound = loaded(load_sound(GF_SOUND_PCM, 0, 16));
    assert_true(sound->block_align == 4 && sound->bytes_per_second == 32000);
    sound = loaded(load_sound(GF_SOUND_FLOAT, 4, 32));
    assert_true(sound->block_align == 8 && sound->bytes_per_second == 64000);
    assert_null(load_sound(GF_SOUND_PCM, 4, 0));
    assert_error(GF_ERR_CORRUPT, "2 channels of 0 bits");
    assert_null(load_sound(GF_SOUND_MS_ADPCM, 0, 4));
    assert_error(GF_ERR_CORRUPT, "the size of a block is 0");
}

TEST(a_texture_costs_its_payload) {
    const File *file = texture_file(&world, "wide", 60000);
    loaded(gf_texture2d_load(content, "wide"));
    assert_true(heap.peak_bytes < file->size + 4096 && heap.requests <= 6);
}

static void assert_measures(const GfSpriteFont *font, const char *text, float width, float height) {
    GfVec2 size = gf_sprite_font_measure(font, text);
    assert_float_equal(size.x, width, 0);
    assert_float_equal(size.y, height, 0);
}

TEST(fonts) {
    GfSpriteFont *font = loaded(gf_sprite_font_load(content, "font"));
    assert_log("+3 ");
    assert_true(font->texture->width == 3 && font->line_spacing == 12 && font->spacing == 1);
    const GfGlyph *glyph = gf_sprite_font_glyph(font, 0xE9);
    assert_true(glyph->bounds.x == 2 && glyph->cropping.height == 14 && glyph->kerning.z == 3);
    assert_int_equal(gf_sprite_font_glyph(font, 0x10041)->character, '?');
    assert_measures(font, "", 0, 0);
    assert_measures(font, "A", 8, 12);
    assert_measures(font, "AA", 14, 12);
    assert_measures(font, "A\303\251", 17, 14);
    assert_measures(font, "\303\251\r\nA", 10, 24);
    assert_measures(font, "z\377", 11, 12);
    font->has_default_character = false;
    assert_null(gf_sprite_font_glyph(font, 'z'));
    assert_measures(font, "zA", 8, 12);
}

TEST(glyphs_need_not_be_sorted) {
    File *file = sample("font");
    uint8_t *characters = file->data + file->size - (2 + 41 + 8 + 4);
    assert_memory_equal(characters, "?A", 2);
    characters[0] = 'z';
    const GfSpriteFont *font = loaded(gf_sprite_font_load(content, "font"));
    assert_ptr_equal(gf_sprite_font_glyph(font, 'z'), &font->glyphs.items[0]);
    assert_ptr_equal(gf_sprite_font_glyph(font, 'A'), &font->glyphs.items[1]);
}

TEST(media) {
    File *file = new_file(&world, "loop", "$SoundEffectReader", 0);
    put(file, "v i hhiihh in iii", 1, 16, 1, 1, 44100, 88200, 2, 16, 44100, 44100, 0, 22050, 500);
    const GfSoundEffect *sound = loaded(gf_sound_effect_load(content, "loop"));
    assert_true(sound->format_tag == GF_SOUND_PCM && sound->channels == 1);
    assert_true(sound->sample_rate == 44100 && sound->bits_per_sample == 16);
    assert_true(sound->loop_length == 22050 && sound->duration_ms == 500);
    assert_true(sound->samples.size == 44100 && (uintptr_t)sound->samples.data % 4 == 0);
    assert_int_equal(sound->samples.data[44099], 44099 % 256);

    const GfSong *song = loaded(gf_song_load(content, "music/song"));
    assert_int_equal(song->duration_ms, 39315);
    assert_string_equal(song->file.data, "..\\a.wma");
    assert_string_equal(song->path.data, "a.wma");
    const GfVideo *video = loaded(gf_video_load(content, "video"));
    assert_string_equal(video->file.data, "intro.wmv");
    assert_true(video->duration_ms == 12345 && video->width == 640 && video->height == 360);
    assert_true(video->frames_per_second == 25 && video->soundtrack == 2);
}

TEST(an_xbox_sound_format_is_big_endian) {
    File *file = new_file(&world, "xma", "$SoundEffectReader", 0);
    put(file, "v i hhiihh i iii", 1, 16, 0x6601, 0x0200, 0x44AC0000, 0, 0, 0x1000, 0, 0, 0, 0);
    file->data[3] = 'x';
    const GfSoundEffect *sound = loaded(gf_sound_effect_load(content, "xma"));
    assert_true(sound->xbox && sound->format_tag == GF_SOUND_XMA2 && sound->channels == 2);
    assert_true(sound->sample_rate == 44100 && sound->bits_per_sample == 16);
}

TEST(effects) {
    const GfTexture2D *texture = loaded(gf_texture2d_load(content, "tex"));
    const GfEffectMaterial *material = loaded(gf_effect_material_load(content, "material"));
    assert_int_equal(material->effect->code.size, 5);
    assert_ptr_equal(gf_texture2d_from_any(gf_any_find(material->parameters, "Diffuse")), texture);
    GfAny weights = gf_any_find(material->parameters, "Weights");
    assert_true(gf_any_count(weights) == 2 && gf_any_f32(gf_any_item(weights, 0))[1] == 2);
    assert_int_equal(gf_any_kind(gf_any_find(material->parameters, "Weight")), GF_ANY_NULL);

    const GfAlphaTestEffect *alpha = loaded(gf_alpha_test_effect_load(content, "alpha"));
    assert_true(alpha->alpha_function == GF_COMPARE_GREATER && alpha->reference_alpha == 128);
    const GfDualTextureEffect *dual = loaded(gf_dual_texture_effect_load(content, "dual"));
    assert_true(!dual->texture && dual->texture2 == texture && dual->vertex_color_enabled);
    const GfEnvironmentMapEffect *mirror =
        loaded(gf_environment_map_effect_load(content, "mirror"));
    assert_true(mirror->environment_map->width == 2 && mirror->fresnel_factor == 4);
    assert_vec3(mirror->emissive_color, 8);
    const GfSkinnedEffect *skinned = loaded(gf_skinned_effect_load(content, "skinned"));
    assert_true(skinned->weights_per_vertex == 2 && skinned->specular_power == 16);
    assert_vec3(skinned->specular_color, 7);
}

static const GfModelMeshPart *checked_parts(const GfModel *model) {
    const GfModelBone *bones = model->bones.items;
    assert_true(model->bones.count == 2 && model->root == bones && !bones->parent);
    assert_string_equal(bones->name.data, "root");
    assert_true(bones->children.items[0] == &bones[1] && bones[1].parent == bones);
    assert_true(!bones[1].name.data && bones[1].transform.m[12] == 13);
    const GfModelMesh *mesh = model->meshes.items;
    assert_true(mesh->parent_bone == &bones[1] && mesh->bounding_sphere.radius == 4);
    const GfModelMeshPart *parts = mesh->parts.items;
    const GfBasicEffect *effect = loaded(gf_basic_effect_from_any(parts[0].effect));
    assert_ptr_equal(gf_basic_effect_from_any(parts[1].effect), effect);
    assert_int_equal(effect->texture->width, 2);
    assert_vec3(effect->emissive_color, 4);
    assert_ptr_equal(parts[0].index_buffer, parts[1].index_buffer);
    return parts;
}

TEST(a_model) {
    const GfModel *model = loaded(gf_model_load(content, "model"));
    const GfModelMeshPart *parts = checked_parts(model);
    assert_int_equal(item_from_any(model->tag)->id, 5);
    assert_true(parts[1].vertex_offset == 1 && parts[1].start_index == 3);
    const GfVertexBuffer *vertices = parts[0].vertex_buffer;
    assert_ptr_equal(parts[1].vertex_buffer, vertices);
    assert_true(vertices->vertex_count == 3 && vertices->declaration->stride == 16);
    assert_int_equal(vertices->declaration->elements.items[1].usage, GF_VERTEX_USAGE_COLOR);
    assert_true(parts->index_buffer->index_size == 2 && parts->index_buffer->index_count == 6);
    assert_int_equal((uintptr_t)vertices->data.data % 4, 0);
}

TEST(a_version_4_model) {
    const GfModelMeshPart *parts = checked_parts(loaded(gf_model_load(content, "old_model")));
    const GfVertexBuffer *first = parts[0].vertex_buffer, *second = parts[1].vertex_buffer;
    assert_true(first->declaration->stride == 20 && first->vertex_count == 3);
    GfVertexElement element = {12, GF_VERTEX_FORMAT_VECTOR2, GF_VERTEX_USAGE_TEXTURE_COORDINATE, 1};
    assert_memory_equal(&first->declaration->elements.items[1], &element, sizeof element);
    assert_true(second->data.data == first->data.data + 60 && second->vertex_count == 3);
    assert_int_equal(second->declaration->elements.items->format, GF_VERTEX_FORMAT_COLOR_BGRA);
    assert_int_equal(parts->index_buffer->index_size, 4);
}

static File *model_with_bones(int count) {
    File *file = put(new_file(&world, "bones", "$ModelReader", 0), "vi", 1, count);
    for (int i = 0; i < count; i++) {
        put(file, "vn", 0, 64);
    }
    return file;
}

TEST(bone_references_widen_at_255) {
    for (int count = 254; count <= 255; count++) {
        File *file = model_with_bones(count);
        for (int i = 0; i < count; i++) {
            put(file, count == 255 ? "ii" : "bi", i, 0);
        }
        put(file, count == 255 ? "iiv" : "ibv", 0, count, 0);
        const GfModel *model = loaded(gf_model_load(content, "bones"));
        assert_int_equal(model->root->parent->index, count - 2);
        gf_content_unload_all(content);
    }
}

TEST(bad_bones) {
    put(model_with_bones(2), "bi", 3, 0);
    assert_refused("bones", GF_ERR_CORRUPT, "more than the");
    put(model_with_bones(2), "bi bi ibv", 3, 0, 0, 0, 0, 0, 0);
    assert_refused("bones", GF_ERR_CORRUPT, "GfModelBone.parent: bone 3 is out of range");
    put(model_with_bones(2), "bi bi ibv", 2, 0, 1, 0, 0, 0, 0);
    assert_refused("bones", GF_ERR_CORRUPT, "form a cycle");
    put(model_with_bones(2), "bib bi ibv", 0, 1, 1, 0, 0, 0, 0, 0);
    assert_refused("bones", GF_ERR_CORRUPT, "child 0 of bone 0");
}

static void refuse_part(int vertex_count, int primitive_count, int vertices, GfResult code,
                        const char *text) {
    File *file = new_file(&world, "part", "$ModelReader;$VertexBufferReader;$IndexBufferReader", 2);
    put(file, "v i i vbnv i", 1, 0, 1, 0, 0, 16, 0, 1);
    put(file, "iiii v vvv bv", 1, vertex_count, 0, primitive_count, 0, vertices, 2, 0, 0, 0);
    put(file, "v ii in vbin", 2, 4, 0, 4, 16, 3, 1, 6, 6);
    assert_refused("part", code, text);
}

TEST(bad_buffer_references) {
    refuse_part(4, 1, 1, GF_ERR_CORRUPT,
                "vertex_count: 4 from 1 are out of range; the buffer has 4");
    refuse_part(-1, 1, 1, GF_ERR_CORRUPT, "vertex_count: 4294967295 from 1");
    refuse_part(3, 2, 1, GF_ERR_CORRUPT, "primitive_count: 6 from 0");
    refuse_part(3, 1, 0, GF_ERR_CORRUPT, "the buffer has 0");
    refuse_part(3, 1, 3, GF_ERR_CORRUPT, "shared resource 3 is out of range");
    refuse_part(3, 1, 2, GF_ERR_WRONG_TYPE, "holds GfIndexBuffer, not GfVertexBuffer");
    put(new_file(&world, "a", "$VertexDeclarationReader", 0), "v ii iiii", 1, 12, 1, 4, 2, 0, 0);
    assert_refused("a", GF_ERR_CORRUPT, "passes the stride");
}

TEST(bad_textures) {
    put(new_file(&world, "a", "$Texture2DReader", 0), "v iiii in", 1, 0, 4, 2, 1, 31, 31);
    assert_refused("a", GF_ERR_CORRUPT, "level 0 has 31 bytes, but 4x2 needs 32");
    put(new_file(&world, "a", "$Texture2DReader", 0), "v iiii in", 1, 6, 5, 5, 1, 48, 48);
    assert_refused("a", GF_ERR_CORRUPT, "5x5 needs 64");
    put(new_file(&world, "a", "$Texture2DReader", 0), "v iiii n", 1, 0, 1, 1, 2, 16);
    assert_refused("a", GF_ERR_CORRUPT, "2 levels");
    put(new_file(&world, "a", "$Texture2DReader", 0), "v iii", 1, 0, 0, 1);
    assert_refused("a", GF_ERR_CORRUPT, "GfTexture2D.width: 0 is not from 1");
    put(new_file(&world, "a", "$Texture3DReader", 0), "v iiiii i", 1, 15, 65536, 65536, 65536, 1,
        0);
    assert_refused("a", GF_ERR_CORRUPT, "needs 4503599627370496");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RUN(textures),
        RUN(version_4_formats_are_renumbered),
        RUN(pvrtc_under_the_code_of_dxt),
        RUN(a_sound_has_sizes_to_divide_by),
        RUN(a_texture_costs_its_payload),
        RUN(fonts),
        RUN(glyphs_need_not_be_sorted),
        RUN(media),
        RUN(an_xbox_sound_format_is_big_endian),
        RUN(effects),
        RUN(a_model),
        RUN(a_version_4_model),
        RUN(bone_references_widen_at_255),
        RUN(bad_bones),
        RUN(bad_buffer_references),
        RUN(bad_textures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
