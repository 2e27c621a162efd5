/* One frame loop over the three layouts: stable bullets, compact asteroids and soa sparks. */
#include <stdio.h>
#include <stdlib.h>

#include "space.h"

/* Aims two bullets at each of the first asteroids. */
static void fire(SpacePools *pools, int targets) {
    ASTEROID_EACH(asteroid, &pools->asteroid) {
        if (targets-- == 0) {
            break;
        }
        Bullet *pair[2];
        for (size_t i = bullet_acquire_many(&pools->bullet, pair, 2); i-- > 0;) {
            pair[i]->target = asteroid_handle(&pools->asteroid, asteroid);
        }
    }
}

static void explode(SpacePools *pools, Asteroid *asteroid) {
    for (int i = -10; i < 10; i++) {
        Spark spark = {.x = asteroid->x, .speed = (float)i, .seconds_left = 0.4f};
        spark_acquire_copy(&pools->spark, &spark); /* At the limit, there is one spark fewer. */
    }
    space_pools_release(pools, asteroid);
}

static void update_bullets(SpacePools *pools, float dt) {
    BULLET_EACH(bullet, &pools->bullet) {
        bullet->seconds_to_impact -= dt;
        if (bullet->seconds_to_impact > 0) {
            continue;
        }
        /* NULL for the second bullet of a pair, whose target is gone. */
        Asteroid *target = asteroid_resolve(&pools->asteroid, bullet->target);
        if (target) {
            explode(pools, target);
        }
        space_pools_release(pools, bullet);
    }
}

static void update_sparks(SparkPool *pool, float dt) {
    SparkColumns sparks = spark_columns(pool);
    for (size_t i = 0; i < sparks.count; i++) {
        sparks.x[i] += sparks.speed[i] * dt;
        sparks.seconds_left[i] -= dt;
    }
    /* Backwards, as a release moves the last row into the gap. */
    for (size_t i = sparks.count; i-- > 0;) {
        if (sparks.seconds_left[i] <= 0) {
            spark_release_at(pool, i);
        }
    }
}

int main(void) {
    SpacePools pools;
    Asteroid *field[100];
    if (space_pools_init(&pools, NULL) != GF_OK) {
        return EXIT_FAILURE;
    }
    for (size_t i = asteroid_acquire_many(&pools.asteroid, field, 100); i-- > 0;) {
        field[i]->x = (float)i;
    }
    fire(&pools, 60);

    const float dt = 1.0f / 60;
    for (int frame = 0; frame < 60; frame++) {
        ASTEROID_EACH(asteroid, &pools.asteroid) {
            asteroid->x += asteroid->speed * dt;
        }
        update_bullets(&pools, dt);
        update_sparks(&pools.spark, dt);
    }

    GfNamedPoolStats rows[SPACE_POOL_COUNT];
    space_pools_stats(&pools, rows, SPACE_POOL_COUNT);
    for (size_t i = 0; i < SPACE_POOL_COUNT; i++) {
        printf("%s: %zu live, %zu at most\n", rows[i].name, rows[i].stats.live, rows[i].stats.peak);
    }
    space_pools_destroy(&pools);
    return EXIT_SUCCESS;
}
