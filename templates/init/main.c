#include <stdio.h>

#include "game.h"

GfStart buff_agent_start(BuffAgent *agent, BuffTask *task) {
    (void)agent;
    printf("a buff of %g seconds starts\n", task->data.seconds_left);
    return GF_START_RESUME;
}

void buff_agent_update(BuffAgent *agent, BuffTask *task, float dt, float real_dt) {
    (void)agent;
    (void)real_dt;
    task->data.seconds_left -= dt;
    task->done = task->data.seconds_left <= 0;
}

static void play(BulletPool *bullets, BuffTasks *buffs) {
    const float dt = 0.25f;
    buff_tasks_add(buffs, 0, 0);
    for (int frame = 0; frame < 12; frame++) {
        Bullet *shot = bullet_acquire(bullets);
        if (shot) {
            shot->team = TEAM_PLAYER;
        }
        BULLET_EACH(bullet, bullets) {
            bullet->position.y += bullet->velocity.y * dt;
            if (bullet->position.y > 100) {
                bullet_release(bullets, bullet);
            }
        }
        buff_tasks_update(buffs, dt, dt);
    }
    GfPoolStats stats = bullet_pool_stats(bullets);
    printf("%d bullets fired, %d still flying\n", (int)stats.acquired, (int)stats.live);
}

int main(void) {
    BulletPool bullets;
    BuffTasks buffs;
    if (bullet_pool_init(&bullets, NULL) != GF_OK) {
        return 1;
    }
    GfResult result = buff_tasks_init(&buffs, NULL);
    if (result == GF_OK) {
        play(&bullets, &buffs);
        buff_tasks_destroy(&buffs);
    }
    bullet_pool_destroy(&bullets);
    return result != GF_OK;
}
