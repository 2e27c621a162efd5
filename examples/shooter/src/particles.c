/* An soa pool: sparks, trails, and a galaxy of dust that explosions blow about. */
#include "play.h"

enum { GALAXY_PARTICLES = 50000, GALAXY_TICKS = 200, STARS_PER_TICK = 2 };
#define GALAXY_RADIUS 760.0f
#define GALAXY_SPIN 0.07f /* Radians a second. */

/* Particles have a seed of their own. They are not saved, so they must not affect what is. */
static float chance(World *world, float low, float high) {
    return random_between(&world->particle_seed, low, high);
}

/* At the pool's limit a particle is dropped, and nobody misses it. */
static void emit(World *world, GfVec2 position, GfVec2 velocity, Particle particle) {
    particle.x = position.x;
    particle.y = position.y;
    particle.vx = velocity.x;
    particle.vy = velocity.y;
    particle_acquire_copy(&world->particles, &particle);
}

/* Mostly short, in any direction. */
static GfVec2 scatter(World *world, float reach) {
    float angle = chance(world, 0, TAU);
    float length = chance(world, 0, reach);
    return vec_polar(angle, length * chance(world, 0.2f, 1));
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
static void emit_dust(World *world, float life) {
    const Level *level = world->level;
    float out = chance(world, 0, 1);
    float arm = floorf(chance(world, 0, (float)level->arms)) / (float)level->arms;
    float angle = arm * TAU - sqrtf(out) * 8.5f + (float)world->tick * TICK * GALAXY_SPIN;
    GfVec2 place = vec_polar(angle, out * GALAXY_RADIUS);
    place = vec_add(place, scatter(world, 60 + out * 130));
    GfVec2 orbit = {-place.y * GALAXY_SPIN, place.x * GALAXY_SPIN};
    float shine = chance(world, 0.45f, 0.95f);
    GfColor color = mix_color(level->dust[0], level->dust[1], fminf(1, out * 2.2f), shine * shine);
    emit(world, vec_add(tilt(place), (GfVec2){WIDTH * 0.55f, HEIGHT * 0.48f}), tilt(orbit),
         (Particle){.life = life, .decay = 2.0f * TICKS_PER_SECOND / GALAXY_TICKS, .color = color});
}

static void emit_star(World *world) {
    float x = chance(world, 0, WIDTH), y = chance(world, -100, HEIGHT);
    float near = chance(world, 0.3f, 1);
    GfColor color = {210, 225, 255, (uint8_t)(near * 255)};
    emit(world, (GfVec2){x, y}, (GfVec2){0, near * near * 110},
         (Particle){.life = 2, .decay = 0.6f, .color = color});
}

/* Makes a whole galaxy, of dust of every age. Each tick then renews what has faded. */
void particles_fill_galaxy(World *world) {
    for (int i = 0; i < GALAXY_PARTICLES; i++) {
        emit_dust(world, chance(world, 0, 2));
    }
}

void particles_trail(World *world, GfVec2 position, GfVec2 velocity, GfColor color, int count) {
    for (int i = 0; i < count; i++) {
        GfVec2 drift = vec_add(velocity, scatter(world, 30 + (float)count * 5));
        float decay = chance(world, 1.6f, 4);
        emit(world, position, drift,
             (Particle){.life = 1, .decay = decay, .drag = 2, .color = color});
    }
}

void particles_burst(World *world, GfVec2 position, GfColor color, float radius) {
    const GfColor white_hot = {255, 240, 210, 255};
    int count = (int)clamp(radius * radius * 2.5f, 0, 6000);
    float speed = 110 * sqrtf(radius);
    for (int i = 0; i < count; i++) {
        /* A quarter of them make a ring. */
        GfVec2 velocity =
            i % 4 ? scatter(world, speed * 1.2f) : vec_polar(chance(world, 0, TAU), speed * 0.8f);
        velocity = vec_add(velocity, scatter(world, 30));
        float heat = chance(world, 0, 0.7f), decay = chance(world, 0.6f, 1.6f);
        GfColor spark = mix_color(color, white_hot, heat * heat, 1);
        emit(world, position, velocity,
             (Particle){.life = 1, .decay = decay, .drag = 3.5f, .color = spark});
    }
}

void particles_explode(World *world, GfVec2 position, GfColor color, float radius) {
    ParticleColumns all = particle_columns(&world->particles);
    for (size_t i = 0; i < all.count; i++) {
        float dx = all.x[i] - position.x, dy = all.y[i] - position.y;
        float falloff = radius * radius * 9 / (dx * dx + dy * dy + radius * radius * 9);
        all.vx[i] += dx * falloff * falloff * 2;
        all.vy[i] += dy * falloff * falloff * 2;
    }
    particles_burst(world, position, color, radius);
}

void particles_update(World *world) {
    ParticlePool *pool = &world->particles;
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

    for (int i = 0; i < GALAXY_PARTICLES / GALAXY_TICKS; i++) {
        emit_dust(world, 2);
    }
    for (int i = 0; i < STARS_PER_TICK; i++) {
        emit_star(world);
    }
}
