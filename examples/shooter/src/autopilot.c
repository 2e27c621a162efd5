/* Plays the game: heads for pickups, or else stays below an enemy, and shies away from harm. */
#include "play.h"

static GfVec2 shy_from(GfVec2 ship, GfVec2 danger, float reach) {
    float distance = vec_distance(ship, danger) + 1;
    float urgency = fmaxf(0, 1 - distance / reach);
    return vec_scale(vec_sub(ship, danger), urgency * 5 / distance);
}

Input autopilot(const World *world) {
    GfVec2 ship = world->player.position;
    GfVec2 goal = {WIDTH * 0.5f, HEIGHT - 130};
    GfVec2 dodge = {0, 0};
    ENEMY_EACH(enemy, &world->enemies) {
        goal.x += (enemy->position.x - goal.x) * 0.4f;
        dodge = vec_add(dodge, shy_from(ship, enemy->position, enemy->radius + 110));
    }
    PICKUP_EACH(pickup, &world->pickups) {
        goal.x = pickup->position.x;
    }
    ORB_EACH(orb, &world->orbs) {
        GfVec2 soon = vec_add(orb->position, vec_scale(orb->velocity, 0.15f));
        dodge = vec_add(dodge, shy_from(ship, soon, 80));
    }
    dodge = vec_add(dodge, shy_from(ship, (GfVec2){ship.x, HEIGHT + 20}, 130));
    GfVec2 pull = vec_scale(vec_sub(goal, ship), 1 / fmaxf(120, vec_distance(goal, ship)));
    return (Input){.move = vec_add(pull, dodge), .fire = true};
}
