/* Everything that is drawn, through SDL's renderer. */
#ifndef SCREEN_H
#define SCREEN_H

#include <SDL.h>

#include "game.h"

enum { HAZE_CELL = 8, HAZE_WIDTH = WIDTH / HAZE_CELL, HAZE_HEIGHT = HEIGHT / HAZE_CELL };

/* The particles' light: sharp points, and a coarse blurred haze. Pixels are R, G, B and a spare. */
typedef struct Glow {
    SDL_Texture *points_texture, *haze_texture;
    uint8_t points[HEIGHT][WIDTH][4];
    uint8_t haze[HAZE_HEIGHT][HAZE_WIDTH][4];
    float light[HAZE_HEIGHT][HAZE_WIDTH][3];
} Glow;

typedef struct Screen {
    SDL_Window *window;   /* NULL when headless. */
    SDL_Surface *surface; /* Only when headless. */
    SDL_Renderer *renderer;
    Glow glow;
    bool overlay, inspector;
} Screen;

/* Where text lies from its x, in halves of its width. */
typedef enum Align { ALIGN_LEFT, ALIGN_CENTER, ALIGN_RIGHT } Align;

static const GfColor WHITE = {235, 242, 255, 255}, GREY = {135, 155, 190, 255};
static const GfColor CYAN = {70, 215, 255, 255}, PINK = {255, 100, 150, 255};
static const GfColor GOLD = {255, 205, 90, 255}, PANEL = {4, 7, 20, 205};

typedef struct Pen {
    const GfSpriteFont *font;
    GfColor color;
    Align align;
} Pen;

/* screen.c */
bool screen_open(Screen *screen, bool headless);
void screen_close(Screen *screen);
void screen_box(Screen *screen, SDL_FRect box, GfColor color);
void screen_sprite(Screen *screen, const GfTexture2D *sprite, GfVec2 center, float angle);
void screen_text(Screen *screen, Pen pen, float x, float y, const char *format, ...)
    SDL_PRINTF_VARARG_FUNC(5);

/* glow.c, hud.c, inspector.c and draw.c */
void draw_particles(Screen *screen, const ParticlePool *pool);
void draw_loading(Screen *screen, const Game *game);
void draw_hud(Screen *screen, const Game *game);
void draw_inspector(Screen *screen, const Game *game);
void draw_game(Screen *screen, const Game *game);

#endif
