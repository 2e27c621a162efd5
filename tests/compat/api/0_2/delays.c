/* Frozen: delayed tasks, and a budget for each frame. */
#include <assert.h>

#include "delays.h"

typedef struct Frame {
    int budget;
    int32_t digits;
} Frame;

GfStart ar_fuse_agent_start(ArFuseAgent *agent, ArFuseTask *task) {
    Frame *frame = agent->context;
    if (frame->budget-- == 0) {
        return GF_START_STOP;
    }
    frame->digits = 10 * frame->digits + task->data.number;
    return GF_START_DONE;
}

void ar_fuse_agent_update(ArFuseAgent *agent, ArFuseTask *task, float dt, float real_dt) {
    (void)agent, (void)task, (void)dt, (void)real_dt;
}

int main(void) {
    Frame frame = {0, 0};
    ArFuseTasks fuses;
    GfResult result =
        ar_fuse_tasks_init(&fuses, &(GfTasksConfig){.context = &frame, .handle_seed = 7});
    assert(result == GF_OK);
    for (int32_t number = 1; number <= 3; number++) {
        ar_fuse_tasks_add_delayed(&fuses, 1.0f, 0, 0)->data.number = number;
    }
    for (int tick = 1; tick <= 50; tick++) {
        assert(ar_fuse_tasks_counts(&fuses).delayed_tasks == 3);
        frame.budget = 2;
        ar_fuse_tasks_update(&fuses, 1.0f / 50, 0);
    }
    assert(frame.digits == 12 && ar_fuse_tasks_counts(&fuses).waiting_tasks == 1);
    ar_fuse_tasks_destroy(&fuses);
    return 0;
}
