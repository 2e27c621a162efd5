#include "gf_tasks_view.h"

void gfi_tour_begin(GfiTaskTour *tour, const GfiTasks *tasks, const GfiDelays *delays) {
    tour->tasks = tasks;
    tour->delays = delays;
    tour->queue = &tasks->queue;
    tour->place = 0;
    tour->ticks = 0;
    gfi_queue_begin_walk(tour->queue, &tour->walk);
}

const GfiTask *gfi_tour_next(GfiTaskTour *tour) {
    const GfiTasks *tasks = tour->tasks;
    while (tour->place < tasks->working_count) {
        const GfiTask *task = tasks->working[tour->place++];
        if (task) {
            return task;
        }
    }
    while (tour->queue) {
        const GfiTask *task = gfi_tasks_walk(tasks, tour->queue, &tour->walk);
        bool is_waiting = tour->queue == &tasks->queue;
        if (task) {
            uint64_t key = tour->queue->entries[tour->walk.at - 1].key;
            tour->ticks = is_waiting ? 0 : key - tour->delays->now;
            return task;
        }
        tour->queue = is_waiting && tour->delays ? &tour->delays->queue : NULL;
        if (tour->queue) {
            gfi_queue_begin_walk(tour->queue, &tour->walk);
        }
    }
    return NULL;
}
