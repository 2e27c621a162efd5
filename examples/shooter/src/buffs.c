/* A task pool: each pickup adds a buff, which an agent runs until its time is up. */
#include "game.h"

/* A second buff of one kind waits for the first, while other kinds go ahead of it. */
GfStart buff_agent_start(BuffAgent *agent, BuffTask *task) {
    Game *game = agent->context;
    if (game->buffed[task->data.kind]) {
        return GF_START_WAIT;
    }
    game->buffed[task->data.kind] = true;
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
    game->buffed[task->data.kind] = false;
}

void pickups_drop(Game *game, GfVec2 position) {
    Pickup *pickup = pickup_acquire(&game->pools.pickup);
    if (pickup) {
        pickup->position = position;
        pickup->kind = (BuffKind)game_random(game, 0, BUFF_KIND_COUNT) % BUFF_KIND_COUNT;
    }
}

static void collect(Game *game, const Pickup *pickup) {
    BuffTask *task = buff_tasks_add(&game->buffs, 0, 0);
    if (task) {
        task->data.kind = pickup->kind;
    }
    particles_burst(game, pickup->position, (GfColor){120, 255, 210, 255}, 14);
}

void pickups_update(Game *game) {
    PICKUP_EACH(pickup, &game->pools.pickup) {
        float distance = vec_distance(pickup->position, game->player.position);
        pickup->position.y += 130 * TICK;
        if (distance < 150) {
            pickup->position = vec_mix(pickup->position, game->player.position, 0.12f);
        }
        if (distance < 36) {
            collect(game, pickup);
        }
        if (distance < 36 || !game_in_view(pickup->position)) {
            pickup_release(&game->pools.pickup, pickup);
        }
    }
}
