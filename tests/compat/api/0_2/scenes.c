/* Scenes, `folder`, `_need`, gf_read_raw and gf_reader_remaining. */
#include <string.h>

#include "scenes.h"

static const char gear_file[] = "XNBd\5\0\33\0\0\0\1\4Gear\0\0\0\0\0\1GEabc";
static const char chest_file[] = "XNBd\5\0\44\0\0\0\1\5Chest\0\0\0\0\0\1\3axe\10gear/bow";

static GfResult open_file(void *user, const char *path, void **file, uint64_t *size) {
    bool is_gear = strncmp(path, "gear/", 5) == 0;
    if (!is_gear && strcmp(path, "chest.xnb") != 0) {
        return GF_ERR_NOT_FOUND;
    }
    ++*(int *)user;
    *file = (void *)(is_gear ? gear_file : chest_file);
    *size = (is_gear ? sizeof gear_file : sizeof chest_file) - 1;
    return GF_OK;
}

static GfResult read_file(void *user, void *file, uint64_t offset, void *buffer, size_t size) {
    (void)user;
    memcpy(buffer, (const char *)file + offset, size);
    return GF_OK;
}

void ar_gear_read(GfReader *reader, ArGear *out) {
    out->magic = gf_read_raw(reader, 2, "Gear.magic");
    out->rest = gf_read_raw(reader, gf_reader_remaining(reader), "Gear.rest");
}

static bool needs_a_missing_file(GfContent *content) {
    return gf_vertex_declaration_need(content, "none") || gf_vertex_buffer_need(content, "none") ||
           gf_index_buffer_need(content, "none") || gf_effect_need(content, "none") ||
           gf_effect_material_need(content, "none") || gf_basic_effect_need(content, "none") ||
           gf_alpha_test_effect_need(content, "none") ||
           gf_dual_texture_effect_need(content, "none") ||
           gf_environment_map_effect_need(content, "none") ||
           gf_skinned_effect_need(content, "none") || gf_sprite_font_need(content, "none") ||
           gf_sound_effect_need(content, "none") || gf_song_need(content, "none") ||
           gf_video_need(content, "none") || gf_model_need(content, "none") ||
           gf_texture2d_need(content, "none") || gf_texture3d_need(content, "none") ||
           gf_texture_cube_need(content, "none") || ar_chest_need(content, "none");
}

bool ar_chest_on_load(ArChest *chest, void *context) {
    chest->second = ar_gear_need(context, chest->second_name.data);
    return chest->second && !needs_a_missing_file(context);
}

int main(void) {
    int opened = 0;
    GfContent content;
    GfContentConfig config = {.files = {open_file, read_file, NULL, &opened}, .context = &content};
    bool ok = ar_scenes_content_init(&content, &config) == GF_OK;
    ok = ok && gf_content_set_scene(&content, 1) == GF_OK;
    const ArChest *chest = ar_chest_load(&content, "chest");
    ok = ok && chest && chest->first->magic.data[1] == 'E' && chest->second->rest.size == 3;
    ok = ok && gf_content_set_scene(&content, 2) == GF_OK;
    ok = ok && ar_gear_load(&content, "gear/bow") == chest->second;
    ok = ok && gf_content_end_scene(&content, 1) == GF_OK;
    ok = ok && gf_content_stats(&content).assets == 1 && opened == 3;
    ok = ok && gf_content_end_scene(&content, 2) == GF_OK && gf_content_stats(&content).assets == 0;
    gf_content_destroy(&content);
    return !ok;
}
