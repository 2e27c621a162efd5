/* A task pool: each pickup adds a buff, which an agent runs until its time is up. */
#include "game.h"

_Static_assert(sizeof((Player *)0)->buffed == BUFF_KIND_COUNT * sizeof(bool),
               "a flag for each kind");

/* A second buff of one kind waits for the first, while other kinds go ahead of it. */
GfStart buff_agent_start(BuffAgent *agent, BuffTask *task) {
    Game *game = agent->context;
    bool *buffed = &game->world->player.buffed[task->data.kind];
    if (*buffed) {
        return GF_START_WAIT;
    }
    *buffed = true;
    return GF_START_RESUME;
}

void buff_agent_update(BuffAgent *agent, BuffTask *task, float dt, float real_dt) {
    (void)agent;
    (void)real_dt;
    task->data.seconds -= dt;
    task->done = task->data.seconds <= 0;
}

/* Runs once for each task, whether it ran out or was removed. The game only ever removes them
 * all, so one that was still waiting may clear the flag too. */
void buff_task_on_finish(BuffTask *task, GfOutcome outcome, void *context) {
    (void)outcome;
    Game *game = context;
    game->world->player.buffed[task->data.kind] = false;
}

void pickups_drop(World *world, GfVec2 position) {
    Pickup *pickup = pickup_acquire(&world->pickups);
    if (pickup) {
        pickup->position = position;
        pickup->kind = (BuffKind)random_between(&world->seed, 0, BUFF_KIND_COUNT) % BUFF_KIND_COUNT;
    }
}

static void collect(World *world, const Pickup *pickup) {
    BuffTask *task = buff_tasks_add(&world->buffs, 0, 0);
    if (task) {
        task->data.kind = pickup->kind;
    }
    particles_burst(world, pickup->position, (GfColor){120, 255, 210, 255}, 14);
}

void pickups_update(World *world) {
    PICKUP_EACH(pickup, &world->pickups) {
        float distance = vec_distance(pickup->position, world->player.position);
        pickup->position.y += 130 * TICK;
        if (distance < 150) {
            pickup->position = vec_mix(pickup->position, world->player.position, 0.12f);
        }
        if (distance < 36) {
            collect(world, pickup);
        }
        if (distance < 36 || !in_view(pickup->position)) {
            pickup_release(&world->pickups, pickup);
        }
    }
}
