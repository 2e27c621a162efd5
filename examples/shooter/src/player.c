/* A pool and handles: the ship, and the bullets that home on enemies. */
#include "game.h"

#define SHIP_SPEED 440.0f
#define BULLET_SPEED 640.0f
#define BULLET_TURN 3.6f /* Radians a second. */
#define UP (-TAU / 4)

static const GfColor EXHAUST = {40, 150, 255, 255};

static void fire(Game *game) {
    int count = game->buffed[BUFF_KIND_SPREAD] ? 4 : 2;
    for (int i = 0; i < count; i++) {
        Bullet *bullet = bullet_acquire(&game->pools.bullet); /* With the schema's defaults. */
        if (!bullet) {
            break; /* The pool is at its limit. */
        }
        float side = (float)i - (float)(count - 1) / 2;
        bullet->position = vec_add(game->player.position, (GfVec2){side * 20, -10});
        bullet->velocity = vec_polar(UP + side * 0.7f, BULLET_SPEED);
    }
    game->player.cooldown = game->buffed[BUFF_KIND_RAPID] ? 0.11f : 0.2f;
}

void player_update(Game *game, Input input) {
    Player *player = &game->player;
    float length = fmaxf(1, vec_distance(input.move, (GfVec2){0, 0}));
    player->velocity = vec_mix(player->velocity, vec_scale(input.move, SHIP_SPEED / length), 0.25f);
    player->position.x = clamp(player->position.x + player->velocity.x * TICK, 30, WIDTH - 30);
    player->position.y = clamp(player->position.y + player->velocity.y * TICK, 30, HEIGHT - 30);
    player->grace -= TICK;
    player->cooldown -= TICK;
    if (input.fire && player->cooldown <= 0) {
        fire(game);
    }
    GfVec2 nozzle = vec_add(player->position, (GfVec2){0, 24});
    particles_trail(game, nozzle, (GfVec2){0, 300}, EXHAUST, 24);
}

void player_hurt(Game *game) {
    Player *player = &game->player;
    if (player->grace > 0 || game->buffed[BUFF_KIND_SHIELD]) {
        particles_burst(game, player->position, EXHAUST, 8);
        return;
    }
    player->grace = 1.5f;
    player->hull--;
    particles_explode(game, player->position, EXHAUST, player->hull > 0 ? 16 : 70);
    if (player->hull == 0) {
        game_enter(game, PHASE_LOST);
    }
}

static Enemy *nearest_enemy(const Game *game, GfVec2 position) {
    Enemy *nearest = NULL;
    float shortest = 420; /* As far as a bullet can see. */
    ENEMY_EACH(enemy, &game->enemies) {
        float distance = vec_distance(position, enemy->position) - enemy->radius;
        if (distance < shortest && enemy->position.y > 40) {
            nearest = enemy;
            shortest = distance;
        }
    }
    return nearest;
}

/* A pointer to a dead enemy would follow whichever one reused its slot. A handle gives NULL. */
static void home(Game *game, Bullet *bullet) {
    const Enemy *target = enemy_cache_resolve(&game->enemies, bullet->target);
    if (!target) {
        bullet->target = enemy_cache_handle(&game->enemies, nearest_enemy(game, bullet->position));
        return;
    }
    float heading = vec_angle(bullet->velocity);
    float turn = remainderf(vec_angle(vec_sub(target->position, bullet->position)) - heading, TAU);
    heading += clamp(turn, -BULLET_TURN * TICK, BULLET_TURN * TICK);
    bullet->velocity = vec_polar(heading, BULLET_SPEED);
}

static bool strike(Game *game, const Bullet *bullet) {
    Enemy *enemy = nearest_enemy(game, bullet->position);
    if (!enemy || vec_distance(bullet->position, enemy->position) > enemy->radius + 4) {
        return false;
    }
    particles_burst(game, bullet->position, enemy->color, 5);
    enemies_hurt(game, enemy, 1);
    return true;
}

void bullets_update(Game *game) {
    BULLET_EACH(bullet, &game->pools.bullet) {
        home(game, bullet);
        GfVec2 step = vec_scale(bullet->velocity, TICK);
        for (int i = 0; i < 8; i++) {
            bullet->position = vec_add(bullet->position, vec_scale(step, 1.0f / 8));
            particles_trail(game, bullet->position, step, EXHAUST, 1);
        }
        bullet->fuel -= TICK;
        if (strike(game, bullet) || bullet->fuel <= 0 || !game_in_view(bullet->position)) {
            bullet_release(&game->pools.bullet, bullet);
        }
    }
}
