/* A cache of enemies, the delayed tasks that send them in, and a compact pool of their orbs. */
#include "game.h"

enum { PATH_POINTS = sizeof((Enemy *)0)->path / sizeof(GfVec2), KILLS_PER_PICKUP = 10 };
#define ORB_SPEED 190.0f
#define SHIP_RADIUS 14.0f

/* A Catmull-Rom spline through the route; `along` runs from 0 to 1. */
static GfVec2 point_on_route(ShooterVec2List route, float along) {
    size_t last = route.count - 1;
    float place = along * (float)last;
    size_t i = (size_t)fminf(place, (float)last - 1);
    float t = place - (float)i;
    GfVec2 a = route.items[i > 0 ? i - 1 : 0], b = route.items[i];
    GfVec2 c = route.items[i + 1], d = route.items[i + 2 > last ? last : i + 2];
    GfVec2 ab = vec_mix(a, b, t + 1), bc = vec_mix(b, c, t), cd = vec_mix(c, d, t - 1);
    return vec_mix(vec_mix(ab, bc, (t + 1) / 2), vec_mix(bc, cd, t / 2), t);
}

/* The costly part, done once for each object: `path` has keep = true, so it survives reuse. */
bool enemy_on_create(Enemy *enemy, void *parent, void *context) {
    (void)parent;
    (void)context;
    for (int i = 0; i < PATH_POINTS; i++) {
        enemy->path[i] = point_on_route(enemy->route, (float)i / (PATH_POINTS - 1));
    }
    return true;
}

static void follow_path(Enemy *enemy) {
    float place = enemy->age / enemy->flight_seconds * (PATH_POINTS - 1);
    int i = (int)clamp(place, 0, PATH_POINTS - 2);
    GfVec2 offset = vec_mix(enemy->path[i], enemy->path[i + 1], place - (float)i);
    offset.x = enemy->mirrored ? -offset.x : offset.x;
    enemy->position = vec_add(enemy->origin, offset);
}

/* Runs when a spawn's delay is over. */
GfStart spawn_agent_start(SpawnAgent *agent, SpawnTask *task) {
    Game *game = agent->context;
    const char *name = gf_content_name(&game->content, task->data.prefab);
    Enemy *enemy = enemy_cache_get(&game->world->enemies, name); /* With full health, and no age. */
    if (!enemy) {
        return GF_START_ERROR;
    }
    enemy->origin.x = task->data.x;
    enemy->mirrored = task->data.mirrored;
    follow_path(enemy);
    return GF_START_DONE;
}

/* Never runs, since a spawn ends in its start hook. */
void spawn_agent_update(SpawnAgent *agent, SpawnTask *task, float dt, float real_dt) {
    (void)agent;
    (void)task;
    (void)dt;
    (void)real_dt;
}

/* Adds a delayed task for every enemy of the level. */
void enemies_schedule(World *world) {
    for (size_t i = 0; i < world->level->waves.count; i++) {
        const Wave *wave = &world->level->waves.items[i];
        for (int place = 0; place < wave->count; place++) {
            float delay = wave->at + wave->gap * (float)place;
            SpawnTask *task = spawn_tasks_add_delayed(&world->spawns, delay, 0, 0);
            if (task) {
                task->data =
                    (Spawn){wave->enemy, wave->x + wave->step * (float)place, wave->mirrored};
            }
        }
    }
}

static void fire_volley(World *world, const Enemy *enemy) {
    float aim = vec_angle(vec_sub(world->player.position, enemy->position));
    for (int i = 0; i < enemy->volley; i++) {
        Orb *orb = orb_acquire(&world->orbs);
        if (!orb) {
            return;
        }
        float across = ((float)i + 0.5f) / (float)enemy->volley - 0.5f;
        orb->position = enemy->position;
        orb->velocity = vec_polar(aim + across * enemy->volley_arc, ORB_SPEED);
    }
}

static bool touches_ship(const World *world, GfVec2 position, float radius) {
    return world->player.hull > 0 &&
           vec_distance(position, world->player.position) < radius + SHIP_RADIUS;
}

void enemies_update(World *world) {
    ENEMY_EACH(enemy, &world->enemies) {
        enemy->age += TICK;
        enemy->flash = fmaxf(0, enemy->flash - TICK);
        enemy->charge += TICK;
        if (enemy->age >= enemy->flight_seconds) {
            enemy_cache_put(&world->enemies, enemy); /* Safe inside the loop. */
            continue;
        }
        follow_path(enemy);
        particles_trail(world, enemy->position, (GfVec2){0, -60}, enemy->color, 3);
        if (enemy->charge >= enemy->volley_seconds) {
            enemy->charge = 0;
            fire_volley(world, enemy);
        }
        if (touches_ship(world, enemy->position, enemy->radius)) {
            player_hurt(world);
            enemies_hurt(world, enemy, 3);
        }
    }
}

void enemies_hurt(World *world, Enemy *enemy, int damage) {
    enemy->health -= damage;
    enemy->flash = 0.04f;
    if (enemy->health > 0) {
        return;
    }
    world->score += enemy->score;
    if (++world->kills % KILLS_PER_PICKUP == 0) {
        pickups_drop(world, enemy->position);
    }
    particles_explode(world, enemy->position, enemy->color, enemy->radius);
    enemy_cache_put(&world->enemies, enemy); /* Every bullet's handle to it is now stale. */
}

void orbs_update(World *world) {
    ORB_EACH(orb, &world->orbs) {
        orb->position = vec_add(orb->position, vec_scale(orb->velocity, TICK));
        bool hit = touches_ship(world, orb->position, 5);
        if (hit) {
            player_hurt(world);
        }
        if (hit || !in_view(orb->position)) {
            orb_release(&world->orbs, orb);
        }
    }
}
