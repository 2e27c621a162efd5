/* An soa pool: sparks, trails, and a galaxy of dust that explosions blow about. */
#include "game.h"

enum { GALAXY_PARTICLES = 50000, GALAXY_TICKS = 200, STARS_PER_TICK = 2 };
#define GALAXY_RADIUS 760.0f
#define GALAXY_SPIN 0.07f /* Radians a second. */

/* At the pool's limit a particle is dropped, and nobody misses it. */
static void emit(Game *game, GfVec2 position, GfVec2 velocity, Particle particle) {
    particle.x = position.x;
    particle.y = position.y;
    particle.vx = velocity.x;
    particle.vy = velocity.y;
    particle_acquire_copy(&game->pools.particle, &particle);
}

/* Mostly short, in any direction. */
static GfVec2 scatter(Game *game, float reach) {
    float angle = game_random(game, 0, TAU);
    float length = game_random(game, 0, reach);
    return vec_polar(angle, length * game_random(game, 0.2f, 1));
}

static uint8_t mix_channel(uint8_t from, uint8_t to, float share) {
    return (uint8_t)((float)from + (float)(to - from) * share);
}

static GfColor mix_color(GfColor from, GfColor to, float share, float alpha) {
    return (GfColor){mix_channel(from.r, to.r, share), mix_channel(from.g, to.g, share),
                     mix_channel(from.b, to.b, share), (uint8_t)(alpha * 255)};
}

/* From the galaxy's own plane to the screen's. */
static GfVec2 tilt(GfVec2 v) {
    return (GfVec2){v.x + v.y * 0.2f, v.y * 0.52f - v.x * 0.22f};
}

/* Dust starts with a life of 2, so it fades in as well as out. */
static void emit_dust(Game *game, float life) {
    const Level *level = game->level;
    float out = game_random(game, 0, 1);
    float arm = floorf(game_random(game, 0, (float)level->arms)) / (float)level->arms;
    float angle = arm * TAU - sqrtf(out) * 8.5f + (float)game->frames * TICK * GALAXY_SPIN;
    GfVec2 place = vec_polar(angle, out * GALAXY_RADIUS);
    place = vec_add(place, scatter(game, 60 + out * 130));
    GfVec2 orbit = {-place.y * GALAXY_SPIN, place.x * GALAXY_SPIN};
    float shine = game_random(game, 0.45f, 0.95f);
    GfColor color = mix_color(level->dust[0], level->dust[1], fminf(1, out * 2.2f), shine * shine);
    emit(game, vec_add(tilt(place), (GfVec2){WIDTH * 0.55f, HEIGHT * 0.48f}), tilt(orbit),
         (Particle){.life = life, .decay = 2.0f * TICKS_PER_SECOND / GALAXY_TICKS, .color = color});
}

static void emit_star(Game *game) {
    float x = game_random(game, 0, WIDTH), y = game_random(game, -100, HEIGHT);
    float near = game_random(game, 0.3f, 1);
    GfColor color = {210, 225, 255, (uint8_t)(near * 255)};
    emit(game, (GfVec2){x, y}, (GfVec2){0, near * near * 110},
         (Particle){.life = 2, .decay = 0.6f, .color = color});
}

void particles_trail(Game *game, GfVec2 position, GfVec2 velocity, GfColor color, int count) {
    for (int i = 0; i < count; i++) {
        GfVec2 drift = vec_add(velocity, scatter(game, 30 + (float)count * 5));
        float decay = game_random(game, 1.6f, 4);
        emit(game, position, drift,
             (Particle){.life = 1, .decay = decay, .drag = 2, .color = color});
    }
}

void particles_burst(Game *game, GfVec2 position, GfColor color, float radius) {
    const GfColor white_hot = {255, 240, 210, 255};
    int count = (int)clamp(radius * radius * 2.5f, 0, 6000);
    float speed = 110 * sqrtf(radius);
    for (int i = 0; i < count; i++) {
        /* A quarter of them make a ring. */
        GfVec2 velocity = i % 4 ? scatter(game, speed * 1.2f)
                                : vec_polar(game_random(game, 0, TAU), speed * 0.8f);
        velocity = vec_add(velocity, scatter(game, 30));
        float heat = game_random(game, 0, 0.7f), decay = game_random(game, 0.6f, 1.6f);
        GfColor spark = mix_color(color, white_hot, heat * heat, 1);
        emit(game, position, velocity,
             (Particle){.life = 1, .decay = decay, .drag = 3.5f, .color = spark});
    }
}

void particles_explode(Game *game, GfVec2 position, GfColor color, float radius) {
    ParticleColumns all = particle_columns(&game->pools.particle);
    for (size_t i = 0; i < all.count; i++) {
        float dx = all.x[i] - position.x, dy = all.y[i] - position.y;
        float falloff = radius * radius * 9 / (dx * dx + dy * dy + radius * radius * 9);
        all.vx[i] += dx * falloff * falloff * 2;
        all.vy[i] += dy * falloff * falloff * 2;
    }
    particles_burst(game, position, color, radius);
}

void particles_update(Game *game) {
    ParticlePool *pool = &game->pools.particle;
    ParticleColumns all = particle_columns(pool);
    for (size_t i = 0; i < all.count; i++) {
        float kept = 1 - all.drag[i] * TICK;
        all.vx[i] *= kept;
        all.vy[i] *= kept;
        all.x[i] += all.vx[i] * TICK;
        all.y[i] += all.vy[i] * TICK;
        all.life[i] -= all.decay[i] * TICK;
    }
    /* Backwards, because a release moves the last row into the gap. */
    for (size_t i = all.count; i-- > 0;) {
        if (all.life[i] <= 0) {
            particle_release_at(pool, i);
        }
    }

    /* A level starts with a whole galaxy of every age, which is then renewed as it fades. */
    bool whole = game->phase == PHASE_PLAYING && game->phase_ticks == 0;
    for (int i = 0; i < (whole ? GALAXY_PARTICLES : GALAXY_PARTICLES / GALAXY_TICKS); i++) {
        emit_dust(game, whole ? game_random(game, 0, 2) : 2);
    }
    for (int i = 0; i < STARS_PER_TICK; i++) {
        emit_star(game);
    }
}
