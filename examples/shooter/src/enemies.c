/* A cache: enemies, cloned from prefabs. And a compact pool: the orbs that they fire. */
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
    int i = (int)fminf(place, PATH_POINTS - 2);
    GfVec2 offset = vec_mix(enemy->path[i], enemy->path[i + 1], place - (float)i);
    offset.x = enemy->mirrored ? -offset.x : offset.x;
    enemy->position = vec_add(enemy->origin, offset);
}

void enemies_spawn(Game *game, const Wave *wave, int index) {
    /* It comes back as its prefab: full health, no age. */
    Enemy *enemy = enemy_cache_get(&game->enemies, gf_content_name(&game->content, wave->enemy));
    if (enemy) {
        enemy->origin.x = wave->x + wave->step * (float)index;
        enemy->mirrored = wave->mirrored;
        follow_path(enemy);
    }
}

static void fire_volley(Game *game, const Enemy *enemy) {
    float aim = vec_angle(vec_sub(game->player.position, enemy->position));
    for (int i = 0; i < enemy->volley; i++) {
        Orb *orb = orb_acquire(&game->pools.orb);
        if (!orb) {
            return;
        }
        float across = ((float)i + 0.5f) / (float)enemy->volley - 0.5f;
        orb->position = enemy->position;
        orb->velocity = vec_polar(aim + across * enemy->volley_arc, ORB_SPEED);
    }
}

static bool touches_ship(const Game *game, GfVec2 position, float radius) {
    return game->player.hull > 0 &&
           vec_distance(position, game->player.position) < radius + SHIP_RADIUS;
}

void enemies_update(Game *game) {
    ENEMY_EACH(enemy, &game->enemies) {
        enemy->age += TICK;
        enemy->flash -= TICK;
        enemy->charge += TICK;
        if (enemy->age >= enemy->flight_seconds) {
            enemy_cache_put(&game->enemies, enemy); /* Safe inside the loop. */
            continue;
        }
        follow_path(enemy);
        particles_trail(game, enemy->position, (GfVec2){0, -60}, enemy->color, 3);
        if (enemy->charge >= enemy->volley_seconds) {
            enemy->charge = 0;
            fire_volley(game, enemy);
        }
        if (touches_ship(game, enemy->position, enemy->radius)) {
            player_hurt(game);
            enemies_hurt(game, enemy, 3);
        }
    }
}

void enemies_hurt(Game *game, Enemy *enemy, int damage) {
    enemy->health -= damage;
    enemy->flash = 0.04f;
    if (enemy->health > 0) {
        return;
    }
    game->score += enemy->score;
    if (++game->kills % KILLS_PER_PICKUP == 0) {
        pickups_drop(game, enemy->position);
    }
    particles_explode(game, enemy->position, enemy->color, enemy->radius);
    enemy_cache_put(&game->enemies, enemy); /* Every bullet's handle to it is now stale. */
}

void orbs_update(Game *game) {
    ORB_EACH(orb, &game->pools.orb) {
        orb->position = vec_add(orb->position, vec_scale(orb->velocity, TICK));
        bool hit = touches_ship(game, orb->position, 5);
        if (hit) {
            player_hurt(game);
        }
        if (hit || !game_in_view(orb->position)) {
            orb_release(&game->pools.orb, orb);
        }
    }
}
