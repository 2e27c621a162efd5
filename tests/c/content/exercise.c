#include <stdlib.h>

#include "files.h"

static void require(bool promise) {
    if (!promise) {
        abort();
    }
}

/* Reading both ends lets AddressSanitizer check the whole. */
static void touch(const void *data, size_t size) {
    const volatile uint8_t *bytes = data;
    if (size > 0) {
        (void)bytes[0];
        (void)bytes[size - 1];
    }
}

static void use_texture(const GfTexture2D *texture) {
    static uint8_t pixels[1 << 14];
    for (size_t level = 0; level < texture->levels.count; level++) {
        touch(texture->levels.items[level].data, texture->levels.items[level].size);
        require(gf_texture2d_rgba8(texture, level, pixels, sizeof pixels) != GF_ERR_CORRUPT);
    }
}

static void use_model(const GfModel *model) {
    for (size_t i = 0; i < model->bones.count; i++) {
        size_t steps = 0;
        for (const GfModelBone *bone = &model->bones.items[i]; bone; bone = bone->parent) {
            require(++steps <= model->bones.count);
        }
    }
    for (size_t i = 0; i < model->meshes.count; i++) {
        for (size_t k = 0; k < model->meshes.items[i].parts.count; k++) {
            const GfModelMeshPart *part = &model->meshes.items[i].parts.items[k];
            if (part->vertex_count > 0) {
                size_t stride = part->vertex_buffer->declaration->stride;
                touch(part->vertex_buffer->data.data + stride * part->vertex_offset,
                      stride * part->vertex_count);
            }
            if (part->primitive_count > 0) {
                size_t size = part->index_buffer->index_size;
                touch(part->index_buffer->data.data + size * part->start_index,
                      size * 3 * part->primitive_count);
            }
        }
    }
}

static void use(GfAny any, size_t *budget) {
    const GfString *text = gf_any_string(any);
    const Bag *bag = bag_from_any(any);
    require(!text || text->data[text->size] == '\0');
    if (gf_texture2d_from_any(any)) {
        use_texture(gf_texture2d_from_any(any));
    } else if (gf_sprite_font_from_any(any)) {
        use_texture(gf_sprite_font_from_any(any)->texture);
        gf_sprite_font_measure(gf_sprite_font_from_any(any), "A\n\303\251\377");
    } else if (gf_model_from_any(any)) {
        use_model(gf_model_from_any(any));
    } else if (gf_effect_material_from_any(any)) {
        use(gf_effect_material_from_any(any)->parameters, budget);
    } else if (bag) {
        for (size_t i = 0; i < bag->items.count; i++) {
            const Weapon *weapon = item_as_weapon(bag->items.items[i]);
            touch(weapon, weapon ? sizeof *weapon : 0);
        }
        use(bag->boxed, budget);
    }
    for (size_t i = 0; i < gf_any_count(any) && *budget > 0; i++) {
        --*budget;
        use(gf_any_key(any, i), budget);
        use(gf_any_item(any, i), budget);
    }
}

GfResult exercise(const uint8_t *file, size_t size) {
    static World world; /* Building the samples for each input would take most of the time. */
    if (world.file_count == 0) {
        add_samples(&world);
    }
    raw_file(&world, "input", file, size);
    GfContent *content = &world.content;
    GfContentConfig config = world_config(&world);
    config.max_file_size = 1 << 20;
    require(game_content_init(content, &config) == GF_OK);

    GfAny value = gf_content_load_any(content, "input");
    const GfError *error = gf_content_error(content);
    GfResult result = error->code;
    if (result == GF_OK) {
        size_t budget = 1000;
        require(gf_content_reload(content, "input") == GF_OK);
        use(value, &budget);
        require(gf_content_unload(content, "input") == GF_OK);
    } else {
        require(gf_any_kind(value) == GF_ANY_NULL && strncmp(error->message, "'input': ", 9) == 0);
    }
    require(world.live == 0 && gf_content_stats(content).assets == 0 &&
            world.opened == world.closed);
    gf_content_destroy(content);
    return result;
}
