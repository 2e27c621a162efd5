/* Loads the frozen content from the working directory, and checks it against its sources. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "game.h"

#define CHECK(condition) check(content, condition, #condition)

static void check(const GfContent *content, bool holds, const char *condition) {
    if (!holds) {
        fprintf(stderr, "%s\n%s\n", condition, gf_content_error(content)->message);
        exit(1);
    }
}

static void check_media(GfContent *content) {
    const GfTexture2D *dots = gf_texture2d_load(content, "art/dots");
    CHECK(dots && dots->width == 2 && dots->height == 1 && dots->levels.count == 2);
    CHECK(memcmp(dots->levels.items[0].data, (uint8_t[]){255, 0, 0, 255, 0, 51, 0, 51}, 8) == 0);

    const GfSoundEffect *click = gf_sound_effect_load(content, "click");
    CHECK(click && click->sample_rate == 8000 && click->bits_per_sample == 16);
    CHECK(click->samples.size == 16 && click->samples.data[15] == 15);
    CHECK(click->loop_length == 8 && click->duration_ms == 1);

    const GfSpriteFont *font = gf_sprite_font_load(content, "font");
    CHECK(font && font->line_spacing == 3 && font->texture->width == 2);
    CHECK(gf_sprite_font_glyph(font, 0xE9)->kerning.y == 4);
    CHECK(gf_sprite_font_glyph(font, 'x')->character == '?');

    const GfSong *theme = gf_song_load(content, "theme");
    CHECK(theme && strcmp(theme->file.data, "theme.ogg") == 0 && theme->duration_ms == 39315);
}

static void check_data(GfContent *content) {
    const Weapon *axe = item_as_weapon(item_load(content, "items/axe"));
    CHECK(axe && strcmp(axe->base.name.data, "h\303\242che") == 0 && axe->base.price == 10);
    CHECK(axe->base.icon == gf_texture2d_load(content, "art/dots"));
    CHECK(axe->element == ELEMENT_ICE && axe->cooldown.ticks == 15000000);
    CHECK(axe->sound->samples.size == 16);

    const Lines *lines = lines_load(content, "lines");
    CHECK(lines && lines->count == 3 && lines->items[0].size == 6);
    CHECK(!lines->items[1].data && strcmp(lines->items[2].data, "") == 0);

    const Room *gate = room_load(content, "dungeon");
    CHECK(gate && strcmp(gate->label, "gate") == 0 && gate->exits.count == 2);
    CHECK(gate->spots[0].tint.value.b == 0x30 && gate->spots[0].tint.value.a == 255);
    CHECK(gate->spots[1].at.y == 4 && !gate->spots[1].tint.has_value);
    CHECK(gate->loot.count == 1 && gate->loot.items[0].key == ELEMENT_FIRE);
    CHECK(item_as_weapon(gate->loot.items[0].value)->base.price == 99);
    CHECK(*gf_any_f32(gf_any_item(gate->extra, 1)) == 8);
    const Room *hall = gate->exits.items[0];
    CHECK(!gate->exits.items[1] && hall->exits.items[0] == hall && !hall->loot.items);
    CHECK(lines_from_any(hall->extra) == lines);
}

int main(void) {
    GfContent content;
    check(&content, game_content_init(&content, NULL) == GF_OK, "init");
    check_media(&content);
    check_data(&content);
    gf_content_destroy(&content);
}
