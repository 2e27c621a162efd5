/* The stock agent "load": content, read and decompressed in the background. */
#ifndef GF_LOADER_H
#define GF_LOADER_H

#include "gf_agent.h"
#include "gf_content.h"
#include "gf_jobs.h"

GFI_BEGIN_C

/** A load task's data, read-only. */
typedef struct GfLoad {
    GfContent *content; /**< As it was given. */
    const char *name;   /**< As it was given. The task owns it. */
    GfAny asset;        /**< Null until success. The manager owns it, and it is pinned. */
    size_t loaded;      /**< Of `total`. */
    size_t total;  /**< This asset and the dependencies found so far that it had to wait for. */
    GfError error; /**< After a failure. */
    GfiJob *job_;
    double share_; /* Its part of the loader's `partial`. */
    bool counted_;
} GfLoad;

/** Counts the tasks that were added since the task pool was last empty, less those cancelled. */
typedef struct GfLoadProgress {
    size_t finished;  /**< Failures included. */
    size_t failed;    /**< Of those that have finished. */
    size_t total;     /**< Finished or not. */
    float fraction;   /**< Counts dependencies, never goes back, and is 1 once all have finished. */
    size_t abandoned; /**< Files that workers still read for tasks that are gone. */
} GfLoadProgress;

/* ---- Internal from here on. ---- */

typedef struct GfiLoader {
    GfiJobs jobs;
    const GfiTasks *tasks;
    size_t data_offset; /* Of the GfLoad in a task. */
    double budget;
    size_t live, finished, failed, total;
    double partial; /* The sum of loaded / total over unfinished tasks. */
    float fraction; /* The highest so far, short of the end. */
} GfiLoader;

/* `loader` is zeroed. */
GfResult gfi_loader_init(GfiLoader *loader, const GfiTasks *tasks, const GfTasksConfig *config,
                         size_t data_offset);

/* Every task must have ended. */
void gfi_loader_destroy(GfiLoader *loader);

GfResult gfi_loader_set_budget(GfiLoader *loader, float seconds);
GfLoadProgress gfi_loader_progress(const GfiLoader *loader);

/* Around each tick. The second has the workers read ahead for the first tasks that wait. */
void gfi_loader_begin_tick(GfiLoader *loader);
void gfi_loader_end_tick(GfiLoader *loader);

/* False after misuse, which it reports, or when out of memory. */
bool gfi_load_init(GfiLoader *loader, GfLoad *load, GfContent *content, const char *name);
GfiEvent gfi_load_poll(GfiLoader *loader, GfLoad *load, int32_t priority);
void gfi_load_destroy(GfiLoader *loader, GfLoad *load);

GFI_END_C

#endif
