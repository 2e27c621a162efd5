/* Loads the packed project from the working directory, and checks it against its sources. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "game.h"

#define CHECK(condition) check(content, condition, #condition)

static void check(const GfContent *content, bool holds, const char *condition) {
    if (!holds) {
        (void)fprintf(stderr, "%s\n%s\n", condition, gf_content_error(content)->message);
        exit(1);
    }
}

static void check_images(GfContent *content) {
    const GfTexture2D *ship = gf_texture2d_load(content, "art/ship");
    CHECK(ship && ship->width == 2 && ship->levels.count == 2);
    CHECK(memcmp(ship->levels.items[0].data, (uint8_t[]){0, 0, 0, 0, 10, 20, 30, 255}, 8) == 0);

    const Hero *hero = hero_load(content, "data/hero");
    CHECK(hero && hero->ship == ship && hero->spares.count == 1 && hero->spares.items[0] == ship);
}

static void check_fonts(GfContent *content) {
    const GfSpriteFont *title = gf_sprite_font_load(content, "fonts/title");
    CHECK(title && title->glyphs.count == 4 && title->line_spacing == 18 && title->spacing == 1);
    const GfGlyph *j = gf_sprite_font_glyph(title, 'j');
    CHECK(j->kerning.x == -1 && j->kerning.y == 3 && j->kerning.z == 1 && j->cropping.y == 5);
    CHECK(gf_sprite_font_glyph(title, 'x')->character == '?');

    const GfSpriteFont *digits = gf_sprite_font_load(content, "fonts/digits");
    CHECK(digits && digits->glyphs.count == 3);
    CHECK(gf_sprite_font_glyph(digits, '1')->kerning.y == 5);
}

static void check_sounds(GfContent *content) {
    const GfSoundEffect *hit = gf_sound_effect_load(content, "hit");
    CHECK(hit && hit->format_tag == 1 && hit->bits_per_sample == 16 && hit->sample_rate == 8000);

    const GfSong *theme = gf_song_load(content, "music/theme");
    CHECK(theme && strcmp(theme->path.data, "music/theme.ogg") == 0 && theme->duration_ms == 500);
    FILE *media = fopen(theme->path.data, "rb");
    CHECK(media && fgetc(media) == 'O' && fclose(media) == 0);
}

int main(void) {
    GfContent content;
    if (game_content_init(&content, &(GfContentConfig){.root = "."}) != GF_OK) {
        return 1;
    }
    check_images(&content);
    check_fonts(&content);
    check_sounds(&content);
    gf_content_destroy(&content);
    return 0;
}
