/* Draws the particles as light, straight from the pool's columns into two textures. */
#include "screen.h"

#define HAZE_GAIN 0.075f

static uint8_t saturate(float value) {
    return value < 255 ? (uint8_t)value : 255;
}

static void shine(Glow *glow, float x, float y, GfColor color, float brightness) {
    if (!(x >= 0 && x < WIDTH && y >= 0 && y < HEIGHT)) {
        return;
    }
    uint8_t *pixel = glow->points[(int)y][(int)x];
    float *cell = glow->light[(int)y / HAZE_CELL][(int)x / HAZE_CELL];
    const float channels[3] = {color.r, color.g, color.b};
    for (int i = 0; i < 3; i++) {
        pixel[i] = saturate((float)pixel[i] + channels[i] * brightness);
        cell[i] += channels[i] * brightness;
    }
    pixel[3] = 255;
}

/* Spreads each of `count` values, `stride` apart, over its neighbours. */
static void blur_line(float *values, size_t count, size_t stride) {
    float before = values[0];
    for (size_t i = 0; i + 1 < count; i++) {
        float here = values[i * stride];
        values[i * stride] = (before + here + values[(i + 1) * stride]) / 3;
        before = here;
    }
    values[(count - 1) * stride] = (before + values[(count - 1) * stride]) / 2;
}

static void make_haze(Glow *glow) {
    float *light = (float *)glow->light;
    const size_t row = (size_t)HAZE_WIDTH * 3;
    for (int pass = 0; pass < 4; pass++) {
        for (size_t i = 0; i < (size_t)HAZE_HEIGHT * 3; i++) {
            blur_line(light + i / 3 * row + i % 3, HAZE_WIDTH, 3);
        }
        for (size_t i = 0; i < row; i++) {
            blur_line(light + i, HAZE_HEIGHT, row);
        }
    }
    for (int y = 0; y < HAZE_HEIGHT; y++) {
        for (int x = 0; x < HAZE_WIDTH; x++) {
            for (int i = 0; i < 3; i++) {
                float value = glow->light[y][x][i] * HAZE_GAIN;
                glow->haze[y][x][i] = saturate(255 * value / (value + 200));
            }
            glow->haze[y][x][3] = 255;
        }
    }
}

void draw_particles(Screen *screen, const ParticlePool *pool) {
    Glow *glow = &screen->glow;
    memset(glow->points, 0, sizeof glow->points);
    memset(glow->light, 0, sizeof glow->light);
    ParticleColumns all = particle_columns(pool);
    for (size_t i = 0; i < all.count; i++) {
        float brightness = (1 - fabsf(1 - all.life[i])) * (float)all.color[i].a / 255;
        /* A streak, as long as its last 25 ms of travel. */
        float speed = fabsf(all.vx[i]) + fabsf(all.vy[i]) + 1;
        int length = 1 + (int)(speed * 0.025f);
        for (int step = 0; step < length; step++) {
            float back = (float)step / speed;
            shine(glow, all.x[i] - all.vx[i] * back, all.y[i] - all.vy[i] * back, all.color[i],
                  brightness * (1 - (float)step / (float)length));
        }
    }
    make_haze(glow);
    SDL_UpdateTexture(glow->haze_texture, NULL, glow->haze, sizeof glow->haze[0]);
    SDL_UpdateTexture(glow->points_texture, NULL, glow->points, sizeof glow->points[0]);
    SDL_RenderCopy(screen->renderer, glow->haze_texture, NULL, NULL);
    SDL_RenderCopy(screen->renderer, glow->points_texture, NULL, NULL);
}
