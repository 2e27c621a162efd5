/* A turret in the shape of a loaded triangle fires pooled bullets, harder while a buff lasts.
 *
 * content/ is made by `gfgen pack schema.toml assets -o content`. */
#include <stdio.h>

#include "basics.h"

#define TICK_SECONDS 0.5F
#define RANGE 10.0F

typedef struct Game {
    GfContent content;
    BulletPool bullets;
    BuffTasks buffs;
    int32_t bonus;
} Game;

GfStart buff_agent_start(BuffAgent *agent, BuffTask *task) {
    Game *game = agent->context;
    game->bonus += task->data.bonus;
    printf("buff: +%d damage for %g s\n", (int)task->data.bonus, task->data.seconds_left);
    return GF_START_RESUME;
}

void buff_agent_update(BuffAgent *agent, BuffTask *task, float dt, float real_dt) {
    (void)agent;
    (void)real_dt;
    task->data.seconds_left -= dt;
    task->done = task->data.seconds_left <= 0;
}

/* Reset follows every start, however the task ends, so it is the place to undo one. */
void buff_agent_reset(BuffAgent *agent, BuffTask *task) {
    Game *game = agent->context;
    game->bonus -= task->data.bonus;
}

void buff_task_on_finish(BuffTask *task, GfOutcome outcome, void *context) {
    (void)task;
    (void)context;
    printf("buff: %s\n", outcome == GF_OUTCOME_DONE ? "wore off" : "cancelled");
}

static BulletHandle fire(Game *game, GfVec3 from) {
    Bullet *bullet = bullet_acquire(&game->bullets);
    if (bullet) {
        bullet->position = (GfVec2){from.x, from.y};
        bullet->velocity.y = 8;
        bullet->damage += game->bonus;
    }
    return bullet_handle(&game->bullets, bullet);
}

static void fly(Game *game, float dt) {
    BULLET_EACH(bullet, &game->bullets) {
        bullet->position.y += bullet->velocity.y * dt;
        if (bullet->position.y > RANGE) {
            printf("hit for %d\n", (int)bullet->damage);
            bullet_release(&game->bullets, bullet);
        }
    }
}

static int play(Game *game) {
    const Triangle *turret = triangle_load(&game->content, "triangle");
    if (!turret) {
        fprintf(stderr, "%s\n", gf_content_error(&game->content)->message);
        return 1;
    }
    printf("turret: (%g, %g) (%g, %g) (%g, %g)\n", turret->a.x, turret->a.y, turret->b.x,
           turret->b.y, turret->c.x, turret->c.y);

    BulletHandle first = fire(game, turret->a);
    buff_tasks_add(&game->buffs, 0, gf_tag("damage"));
    for (int tick = 0; tick < 8; tick++) {
        buff_tasks_update(&game->buffs, TICK_SECONDS, TICK_SECONDS);
        fire(game, turret->a);
        fly(game, TICK_SECONDS);
    }

    GfPoolStats stats = bullet_pool_stats(&game->bullets);
    printf("%d bullets fired from %d slots; the first is %s\n", (int)stats.acquired,
           (int)stats.peak, bullet_resolve(&game->bullets, first) ? "still flying" : "gone");
    return 0;
}

int main(int argc, char **argv) {
    Game game = {0};
    GfContentConfig content = {.root = argc > 1 ? argv[1] : "content"};
    bool ready = basics_content_init(&game.content, &content) == GF_OK &&
                 bullet_pool_init(&game.bullets, NULL) == GF_OK &&
                 buff_tasks_init(&game.buffs, &(GfTasksConfig){.context = &game}) == GF_OK;
    int status = ready ? play(&game) : 1;
    buff_tasks_destroy(&game.buffs);
    bullet_pool_destroy(&game.bullets);
    gf_content_destroy(&game.content);
    return status;
}
