/* What make.c puts in a save, and check.c expects. */
#ifndef SHARED_H
#define SHARED_H

#include <assert.h>

#include "game.h"

static const Numbers numbers = {200,    60000,         4000000000U, UINT64_MAX - 1, -100,   -30000,
                                -70000, INT64_MIN + 1, 0.15625f,    -1e300,         0x20AC, true};

static const Math math = {
    .vec2 = {1, 2},
    .vec3 = {3, 4, 5},
    .vec4 = {6, 7, 8, 9},
    .quat = {10, 11, 12, 13},
    .mat4 = {{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16}},
    .color = {14, 15, 16, 17},
    .point = {-18, 19},
    .rect = {20, 21, 22, 23},
    .plane = {{24, 25, 26}, 27},
    .ray = {{28, 29, 30}, {31, 32, 33}},
    .box = {{34, 35, 36}, {37, 38, 39}},
    .sphere = {{40, 41, 42}, 43},
    .timespan = {-44},
    .datetime = {45, 2},
    .decimal = {46, 47, 48, 3, true},
};

static inline void open_world(World *world, GfContent *content, const char *root) {
    assert(game_content_init(content, &(GfContentConfig){.root = root}) == GF_OK);
    assert(world_init(world, &(GfStateConfig){.content = content, .context = world}) == GF_OK);
}

GfStart buff_agent_start(BuffAgent *agent, BuffTask *task) {
    World *world = agent->context;
    world->started[world->starts++] = task->data.number * 100 + agent->state.last;
    agent->state.last = task->data.number;
    return GF_START_RESUME;
}

void buff_agent_update(BuffAgent *agent, BuffTask *task, float dt, float real_dt) {
    (void)agent;
    (void)task;
    (void)dt;
    (void)real_dt;
}

#endif
