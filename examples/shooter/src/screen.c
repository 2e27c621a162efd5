/* Joins gfgen's textures and fonts to SDL. */
#include "screen.h"

static SDL_Texture *light_layer(SDL_Renderer *renderer, int width, int height) {
    SDL_Texture *texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32,
                                             SDL_TEXTUREACCESS_STREAMING, width, height);
    SDL_SetTextureBlendMode(texture, SDL_BLENDMODE_ADD);
    return texture;
}

bool screen_open(Screen *screen, bool headless) {
    SDL_SetMainReady();
    SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
    if (headless) {
        screen->surface =
            SDL_CreateRGBSurfaceWithFormat(0, WIDTH, HEIGHT, 32, SDL_PIXELFORMAT_RGB888);
        screen->renderer = SDL_CreateSoftwareRenderer(screen->surface);
    } else if (SDL_Init(SDL_INIT_VIDEO) == 0) {
        screen->window =
            SDL_CreateWindow("gfgen shooter", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, WIDTH,
                             HEIGHT, SDL_WINDOW_RESIZABLE);
        screen->renderer = SDL_CreateRenderer(screen->window, -1, SDL_RENDERER_PRESENTVSYNC);
    }
    if (!screen->renderer) {
        return false;
    }
    SDL_RenderSetLogicalSize(screen->renderer, WIDTH, HEIGHT);
    SDL_SetRenderDrawBlendMode(screen->renderer, SDL_BLENDMODE_BLEND);
    screen->glow.points_texture = light_layer(screen->renderer, WIDTH, HEIGHT);
    screen->glow.haze_texture = light_layer(screen->renderer, HAZE_WIDTH, HAZE_HEIGHT);
    screen->overlay = true;
    return screen->glow.points_texture && screen->glow.haze_texture;
}

void screen_close(Screen *screen) {
    SDL_DestroyRenderer(screen->renderer); /* And its textures. */
    SDL_FreeSurface(screen->surface);
    if (screen->window) {
        SDL_DestroyWindow(screen->window);
    }
    SDL_Quit();
}

/* Runs for every texture, a font's included, on the main thread even in a background load. */
bool texture2d_on_load(GfTexture2D *texture, void *context) {
    const Game *game = context;
    int width = (int)texture->width, height = (int)texture->height;
    if (texture->format != GF_SURFACE_COLOR) {
        return false; /* gfgen pack makes no other. */
    }
    SDL_Texture *uploaded = SDL_CreateTexture(game->screen->renderer, SDL_PIXELFORMAT_RGBA32,
                                              SDL_TEXTUREACCESS_STATIC, width, height);
    if (!uploaded) {
        return false;
    }
    SDL_UpdateTexture(uploaded, NULL, texture->levels.items[0].data, width * 4);
    SDL_SetTextureBlendMode(uploaded, SDL_BLENDMODE_BLEND);
    texture->user = uploaded;
    return true;
}

void texture2d_on_unload(GfTexture2D *texture, void *context) {
    (void)context;
    SDL_DestroyTexture(texture->user);
}

void screen_box(Screen *screen, SDL_FRect box, GfColor color) {
    SDL_SetRenderDrawColor(screen->renderer, color.r, color.g, color.b, color.a);
    SDL_RenderFillRectF(screen->renderer, &box);
}

void screen_sprite(Screen *screen, const GfTexture2D *sprite, GfVec2 center, float angle) {
    float width = (float)sprite->width, height = (float)sprite->height;
    SDL_FRect box = {center.x - width / 2, center.y - height / 2, width, height};
    SDL_RenderCopyExF(screen->renderer, sprite->user, NULL, &box, angle * 360 / TAU, NULL,
                      SDL_FLIP_NONE);
}

void screen_text(Screen *screen, Pen pen, float x, float y, const char *format, ...) {
    char text[160];
    va_list arguments;
    va_start(arguments, format);
    SDL_vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    SDL_Texture *sheet = pen.font->texture->user;
    SDL_SetTextureColorMod(sheet, pen.color.r, pen.color.g, pen.color.b);
    SDL_SetTextureAlphaMod(sheet, pen.color.a);
    x -= gf_sprite_font_measure(pen.font, text).x * (float)pen.align / 2;
    for (const char *next = text; *next; next++) {
        const GfGlyph *glyph = gf_sprite_font_glyph(pen.font, (unsigned char)*next);
        if (glyph) {
            GfRect cell = glyph->bounds;
            SDL_Rect from = {cell.x, cell.y, cell.width, cell.height};
            SDL_Rect to = {(int)x, (int)y, cell.width, cell.height};
            SDL_RenderCopy(screen->renderer, sheet, &from, &to);
            x += glyph->kerning.y + pen.font->spacing;
        }
    }
}
