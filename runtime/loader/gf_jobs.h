/* Internal: the load agent's work, one job for each asset on its way. Tasks and other jobs share a
 * job by counting. Jobs never form a cycle. All of this runs on the updating thread. */
#ifndef GF_JOBS_H
#define GF_JOBS_H

#include "gf_asset.h"
#include "gf_workers.h"

GFI_BEGIN_C

typedef struct GfiJob GfiJob;

typedef struct GfiJobs {
    GfiHost host;
    GfiWorkers workers;
    GfiNames open;   /* The jobs that have neither loaded nor failed. */
    GfiJob *dropped; /* Unneeded, but a worker is at them. */
    size_t dropped_count;
    uint64_t stamp;  /* Marks the jobs that one walk has met. */
    double deadline; /* After it, an update that has `worked` does no more. */
    bool worked;
} GfiJobs;

/* One task's pass over its job and all that this needs. */
typedef struct GfiWalk {
    int32_t priority;
    size_t loaded, total;
    GfiAsset *asset; /* Once it has loaded. The job holds it. */
    GfError *error;  /* Set if it has failed. */
} GfiWalk;

/* Returns the asset's job with one more user, or NULL when out of memory. */
GfiJob *gfi_jobs_acquire(GfiJobs *jobs, GfContent *content, const GfiAssetName *name,
                         const GfiType *wanted);

/* This may run unload hooks, for dependencies that nothing else needs. */
void gfi_jobs_release(GfiJobs *jobs, GfiJob *job);

/* Whether this update may take on another asset. */
bool gfi_jobs_have_time(const GfiJobs *jobs);

/* Urges the reads that a job waits for, and parses what has arrived while there is time. */
void gfi_jobs_advance(GfiJobs *jobs, GfiJob *job, GfiWalk *walk);

/* Returns the read that a job still needs, or NULL. */
GfiRead *gfi_job_pending_read(GfiJob *job);

/* Frees the dropped jobs that the workers have let go of. */
void gfi_jobs_collect(GfiJobs *jobs);

/* Every job must have been released. */
void gfi_jobs_destroy(GfiJobs *jobs);

GFI_END_C

#endif
