/* Internal: one load task's work. A job takes the very steps of a direct load, in the same order,
 * but keeps a stack of its own, so that it can stop whenever a file has yet to arrive. */
#ifndef GF_JOBS_H
#define GF_JOBS_H

#include "gf_fetches.h"

GFI_BEGIN_C

typedef struct GfiJobs {
    GfiFetches fetches;
    double deadline; /* After it, an update that has `worked` does no more. */
    bool worked;
} GfiJobs;

typedef struct GfiJob {
    GfiWatcher watcher;
    GfiJobs *jobs;
    GfiShelf *shelf; /* NULL once the manager is gone. */
    GfiScene *scene;
    const char *name;
    GfiFetch *early; /* Its own file, read ahead while the task waits for an agent. */
    bool has_read_ahead;
    struct GfiFrame *top;
    GfiAsset *asset; /* Held, once it has loaded. */
    size_t loaded, total;
} GfiJob;

/* Whether this update may take on another asset. */
bool gfi_jobs_have_time(const GfiJobs *jobs);

/* Copies the name. NULL when out of memory. */
GfiJob *gfi_job_new(GfiJobs *jobs, GfiStore *store, const char *name);

void gfi_job_read_ahead(GfiJob *job);

/* Loads what has arrived while there is time. Returns whether the job has ended, with `*error` set
 * if it has failed. */
bool gfi_job_advance(GfiJob *job, int32_t priority, GfError *error);

/* Pins the asset of a job that has ended, and returns it; or null, with `*error` set. */
GfAny gfi_job_finish(GfiJob *job, GfError *error);

/* This may run unload hooks, for dependencies that nothing else needs. */
void gfi_job_destroy(GfiJob *job);

GFI_END_C

#endif
