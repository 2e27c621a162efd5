/* A pool and handles: the ship, and the bullets that home on enemies. */
#include "play.h"

#define SHIP_SPEED 440.0f
#define BULLET_SPEED 640.0f
#define BULLET_TURN 3.6f /* Radians a second. */
#define UP (-TAU / 4)

static const GfColor EXHAUST = {40, 150, 255, 255};

static void fire(World *world) {
    int count = world->player.buffed[BUFF_KIND_SPREAD] ? 4 : 2;
    for (int i = 0; i < count; i++) {
        Bullet *bullet = bullet_acquire(&world->bullets); /* With the schema's defaults. */
        if (!bullet) {
            break;
        }
        float side = (float)i - (float)(count - 1) / 2;
        bullet->position = vec_add(world->player.position, (GfVec2){side * 20, -10});
        bullet->velocity = vec_polar(UP + side * 0.7f, BULLET_SPEED);
    }
    world->player.cooldown = world->player.buffed[BUFF_KIND_RAPID] ? 0.11f : 0.2f;
}

void player_update(World *world, Input input) {
    Player *player = &world->player;
    float length = fmaxf(1, vec_distance(input.move, (GfVec2){0, 0}));
    player->velocity = vec_mix(player->velocity, vec_scale(input.move, SHIP_SPEED / length), 0.25f);
    player->position.x = clamp(player->position.x + player->velocity.x * TICK, 30, WIDTH - 30);
    player->position.y = clamp(player->position.y + player->velocity.y * TICK, 30, HEIGHT - 30);
    player->grace = fmaxf(0, player->grace - TICK);
    player->cooldown -= TICK;
    if (input.fire && player->cooldown <= 0) {
        fire(world);
    }
    GfVec2 nozzle = vec_add(player->position, (GfVec2){0, 24});
    particles_trail(world, nozzle, (GfVec2){0, 300}, EXHAUST, 24);
}

void player_hurt(World *world) {
    Player *player = &world->player;
    if (player->grace > 0 || world->player.buffed[BUFF_KIND_SHIELD]) {
        particles_burst(world, player->position, EXHAUST, 8);
        return;
    }
    player->grace = 1.5f;
    player->hull--;
    particles_explode(world, player->position, EXHAUST, player->hull > 0 ? 16 : 70);
    if (player->hull == 0) {
        play_enter(world, PHASE_LOST);
    }
}

static Enemy *nearest_enemy(const World *world, GfVec2 position) {
    Enemy *nearest = NULL;
    float shortest = 420; /* As far as a bullet can see. */
    ENEMY_EACH(enemy, &world->enemies) {
        float distance = vec_distance(position, enemy->position) - enemy->radius;
        if (distance < shortest && enemy->position.y > 40) {
            nearest = enemy;
            shortest = distance;
        }
    }
    return nearest;
}

/* A pointer to a dead enemy would follow whichever one reused its slot. A handle gives NULL. */
static void home(World *world, Bullet *bullet) {
    const Enemy *target = enemy_cache_resolve(&world->enemies, bullet->target);
    if (!target) {
        bullet->target =
            enemy_cache_handle(&world->enemies, nearest_enemy(world, bullet->position));
        return;
    }
    float heading = vec_angle(bullet->velocity);
    float turn = remainderf(vec_angle(vec_sub(target->position, bullet->position)) - heading, TAU);
    heading += clamp(turn, -BULLET_TURN * TICK, BULLET_TURN * TICK);
    bullet->velocity = vec_polar(heading, BULLET_SPEED);
}

static bool strike(World *world, const Bullet *bullet) {
    Enemy *enemy = nearest_enemy(world, bullet->position);
    if (!enemy || vec_distance(bullet->position, enemy->position) > enemy->radius + 4) {
        return false;
    }
    particles_burst(world, bullet->position, enemy->color, 5);
    enemies_hurt(world, enemy, 1);
    return true;
}

void bullets_update(World *world) {
    BULLET_EACH(bullet, &world->bullets) {
        home(world, bullet);
        GfVec2 step = vec_scale(bullet->velocity, TICK);
        for (int i = 0; i < 8; i++) {
            bullet->position = vec_add(bullet->position, vec_scale(step, 1.0f / 8));
            particles_trail(world, bullet->position, step, EXHAUST, 1);
        }
        bullet->fuel -= TICK;
        if (strike(world, bullet) || bullet->fuel <= 0 || !in_view(bullet->position)) {
            bullet_release(&world->bullets, bullet);
        }
    }
}
