/* One tick of play, and the phases of a level. */
#include "play.h"

enum { PAUSE_TICKS = 150 }; /* After a level is cleared or lost. */

void play_enter(World *world, Phase phase) {
    world->phase = phase;
    world->phase_ticks = 0;
}

/* Snapshots outlast a clear, so a rewind can go back to before the ship was lost. */
void play_restart(World *world) {
    world_clear(world);
    world->player.hull = FULL_HULL;
    enemies_schedule(world);
    particles_fill_galaxy(world);
    play_enter(world, PHASE_FIGHTING);
}

static bool enemies_remain(const World *world) {
    return spawn_tasks_counts(&world->spawns).delayed_tasks > 0 ||
           enemy_cache_stats(&world->enemies, NULL).live > 0;
}

void play_tick(World *world, Input input) {
    spawn_tasks_update(&world->spawns, TICK, TICK);
    buff_tasks_update(&world->buffs, TICK, TICK);
    if (world->player.hull > 0) {
        player_update(world, input);
        pickups_update(world);
    }
    bullets_update(world);
    enemies_update(world);
    orbs_update(world);
    particles_update(world);
    world->tick++;
    world->phase_ticks++;

    if (world->phase == PHASE_FIGHTING && !enemies_remain(world)) {
        orb_pool_clear(&world->orbs);
        world->levels_cleared++;
        play_enter(world, PHASE_CLEARED);
    } else if (world->phase == PHASE_LOST && world->phase_ticks >= PAUSE_TICKS) {
        world->score = 0;
        play_restart(world);
    }
}

/* Whether it is time for the next level. */
bool play_is_over(const World *world) {
    return world->phase == PHASE_CLEARED && world->phase_ticks >= PAUSE_TICKS;
}

/* The top 24 bits of a linear congruential generator. */
float random_between(uint64_t *seed, float low, float high) {
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return low + (high - low) * (float)(*seed >> 40) / (1 << 24);
}

bool in_view(GfVec2 position) {
    const float margin = 20;
    return position.x > -margin && position.x < WIDTH + margin && position.y > -margin &&
           position.y < HEIGHT + margin;
}
