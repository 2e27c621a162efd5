#include "rules.h"

#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 240, HEIGHT = 60, SHIP_RADIUS = 12, SHOT_SPEED = 8, RELOAD_TICKS = 10 };
static const float TICK_SECONDS = 1.0F / 60;

void must(GfResult result) {
    if (result != GF_OK) {
        (void)fprintf(stderr, "rollback: %s\n", gf_result_name(result));
        exit(2);
    }
}

static void *made(void *object) {
    must(object ? GF_OK : GF_ERR_OUT_OF_MEMORY);
    return object;
}

static uint32_t scramble(uint32_t seed) {
    return (seed ^ seed >> 15) * 2654435761U + 1;
}

uint8_t buttons_of(int player, uint32_t tick) {
    return (uint8_t)(scramble(scramble(tick / 12 * PLAYERS + (uint32_t)player)) >> 29);
}

static void add_ship(World *world, uint8_t player) {
    Ship *ship = made(ship_acquire(&world->ships));
    world->seed = scramble(world->seed);
    ship->player = player;
    ship->position = (GfPoint){player * WIDTH, (int32_t)(world->seed % HEIGHT)};
}

GfStart respawn_agent_start(RespawnAgent *agent, RespawnTask *task) {
    add_ship(agent->context, task->data.player);
    return GF_START_DONE;
}

void respawn_agent_update(RespawnAgent *agent, RespawnTask *task, float dt, float real_dt) {
    (void)agent;
    (void)task;
    (void)dt;
    (void)real_dt;
}

void start_duel(World *world) {
    must(world_init(world, &(GfStateConfig){.context = world}));
    add_ship(world, 0);
    add_ship(world, 1);
}

static void steer(World *world, Ship *ship, uint8_t buttons) {
    ship->position.y -= buttons & BUTTON_UP && ship->position.y > 0;
    ship->position.y += buttons & BUTTON_DOWN && ship->position.y < HEIGHT;
    if (ship->reload) {
        ship->reload--;
    } else if (buttons & BUTTON_FIRE) {
        Shot *shot = made(shot_acquire(&world->shots));
        *shot = (Shot){ship->player, ship->position};
        ship->reload = RELOAD_TICKS;
    }
}

static void hit(World *world, Ship *ship, int32_t damage) {
    ship->hull -= damage;
    if (ship->hull <= 0) {
        RespawnTask *respawn = made(respawn_tasks_add_delayed(&world->respawns, 0.5F, 0, 0));
        respawn->data.player = ship->player;
        world->scores[!ship->player]++;
        ship_release(&world->ships, ship);
    }
}

static void fly(World *world, Shot *shot, int32_t damage) {
    shot->position.x += shot->player ? -SHOT_SPEED : SHOT_SPEED;
    if (shot->position.x > 0 && shot->position.x < WIDTH) {
        return;
    }
    SHIP_EACH(ship, &world->ships) {
        if (ship->player != shot->player &&
            abs(ship->position.y - shot->position.y) <= SHIP_RADIUS) {
            hit(world, ship, damage);
        }
    }
    shot_release(&world->shots, shot);
}

void play_tick(World *world, const uint8_t buttons[PLAYERS], int32_t damage) {
    SHIP_EACH(ship, &world->ships) {
        steer(world, ship, buttons[ship->player]);
    }
    SHOT_EACH(shot, &world->shots) {
        fly(world, shot, damage);
    }
    must(respawn_tasks_update(&world->respawns, TICK_SECONDS, TICK_SECONDS));
    world->tick++;
}
