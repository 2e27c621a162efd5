#include "gf_jobs.h"

#include <string.h>

#include "gf_agent.h"
#include "gf_text.h"

typedef enum GfiJobsPhase {
    GFI_JOBS_READING,
    GFI_JOBS_PARSING,
    GFI_JOBS_LOADED,
    GFI_JOBS_FAILED
} GfiJobsPhase;

typedef struct GfiJobsNeed {
    GfiJob *job;
    struct GfiJobsNeed *next;
} GfiJobsNeed;

/* The manager's address and then the folded name, as one pool may serve several managers. */
typedef struct GfiJobsKey {
    size_t size;
    char bytes[sizeof(GfContent *) + GFI_MAX_NAME];
} GfiJobsKey;

struct GfiJob {
    GfContent *content;
    const GfiType *wanted;
    GfiJobsPhase phase;
    size_t users;
    GfiJobsNeed *needs, **last_need; /* In the order of the file. */
    GfiAsset *asset;
    uint64_t walked, searched, listed; /* Stamps. */
    GfiJob *next_dropped;
    GfiJobsKey key;
    GfiAssetName name;
    GfiRead read;
    GfError error;
};

GfiJob *gfi_jobs_acquire(GfiJobs *jobs, GfContent *content, const GfiAssetName *name,
                         const GfiType *wanted) {
    GfiJobsKey key = {.size = sizeof content + name->length};
    memcpy(key.bytes, &content, sizeof content);
    memcpy(key.bytes + sizeof content, name->key, name->length);
    GfiJob *job = gfi_names_find(&jobs->open, key.bytes, key.size);
    if (job) {
        job->users++;
        job->wanted = job->wanted ? job->wanted : wanted;
        return job;
    }
    job = gfi_alloc(&jobs->host, sizeof *job, _Alignof(GfiJob));
    if (!job) {
        return NULL;
    }
    *job = (GfiJob){.content = content,
                    .wanted = wanted,
                    .users = 1,
                    .last_need = &job->needs,
                    .key = key,
                    .name = *name,
                    .read = {.path = job->name.path, .source = content->source_}};
    if (gfi_names_add(&jobs->open, &jobs->host, job->key.bytes, key.size, job) != GF_OK) {
        gfi_free(&jobs->host, job, sizeof *job);
        return NULL;
    }
    return job;
}

/* From here on, a new request for the name goes to the cache or to the file. */
static void gfi_close_job(GfiJobs *jobs, GfiJob *job, GfiJobsPhase phase) {
    if (job->phase < GFI_JOBS_LOADED) {
        gfi_names_remove(&jobs->open, job->key.bytes, job->key.size);
        job->phase = phase;
    }
}

static bool gfi_stop_reading(GfiJobs *jobs, GfiJob *job) {
    bool idle = gfi_workers_withdraw(&jobs->workers, &job->read);
    if (idle) {
        gfi_payload_free(&job->read.source, &job->read.payload);
    }
    return idle;
}

static void gfi_free_or_drop(GfiJobs *jobs, GfiJob *job) {
    if (gfi_stop_reading(jobs, job)) {
        gfi_free(&jobs->host, job, sizeof *job);
    } else {
        job->next_dropped = jobs->dropped;
        jobs->dropped = job;
        jobs->dropped_count++;
    }
}

/* The job is gone before any unload hook runs, as a hook may remove other tasks. */
void gfi_jobs_release(GfiJobs *jobs, GfiJob *job) {
    if (--job->users > 0) {
        return;
    }
    GfContent *content = job->content;
    GfiAsset *asset = job->asset;
    GfiJobsNeed *need = job->needs;
    gfi_close_job(jobs, job, GFI_JOBS_FAILED);
    gfi_free_or_drop(jobs, job);
    if (asset) {
        gfi_asset_release(content, asset);
    }
    for (GfiJobsNeed *next; need; need = next) {
        next = need->next;
        gfi_jobs_release(jobs, need->job);
        gfi_free(&jobs->host, need, sizeof *need);
    }
}

void gfi_jobs_collect(GfiJobs *jobs) {
    GfiJob *job = jobs->dropped;
    jobs->dropped = NULL;
    jobs->dropped_count = 0;
    for (GfiJob *next; job; job = next) {
        next = job->next_dropped;
        gfi_free_or_drop(jobs, job);
    }
}

void gfi_jobs_destroy(GfiJobs *jobs) {
    gfi_workers_destroy(&jobs->workers, &jobs->host);
    gfi_jobs_collect(jobs);
    gfi_names_destroy(&jobs->open, &jobs->host);
}

GfiRead *gfi_job_pending_read(GfiJob *job) {
    return job->phase == GFI_JOBS_READING && !gfi_asset_find(job->content, &job->name) ? &job->read
                                                                                       : NULL;
}

bool gfi_jobs_have_time(const GfiJobs *jobs) {
    return !jobs->worked || gfi_seconds() < jobs->deadline;
}

/* ---- Failing ---- */

static void gfi_jobs_fail(GfiJobs *jobs, GfiJob *job, const GfError *error) {
    job->error = *error;
    gfi_close_job(jobs, job, GFI_JOBS_FAILED);
    gfi_stop_reading(jobs, job);
}

/* The first cause comes last, so a long chain loses its middle. */
static void gfi_describe_need(GfError *error, const GfiJob *job, GfResult code, const char *cause) {
    size_t length = strlen(cause);
    size_t room = sizeof error->message - job->name.length - sizeof "'': needs ...";
    size_t skip = length > room ? length - room : 0;
    gfi_fail(error, code, "'%s': needs %s%s", job->name.path, skip ? "..." : "", cause + skip);
    gfi_make_printable(error->message);
}

/* ---- Parsing ---- */

typedef struct GfiJobsDiscovery {
    GfiJobs *jobs;
    GfiJob *job;
    uint64_t stamp;
    GfError error;
} GfiJobsDiscovery;

static bool gfi_jobs_reaches(GfiJob *from, const GfiJob *target, uint64_t stamp) {
    if (from == target || from->searched == stamp) {
        return from == target;
    }
    from->searched = stamp;
    for (const GfiJobsNeed *need = from->needs; need; need = need->next) {
        if (gfi_jobs_reaches(need->job, target, stamp)) {
            return true;
        }
    }
    return false;
}

static void gfi_refuse_need(GfiJobsDiscovery *discovery, const GfiAssetName *name, GfResult code,
                            const char *why) {
    GfError cause;
    gfi_fail(&cause, code, "'%s': %s", name->path, why);
    gfi_describe_need(&discovery->error, discovery->job, code, cause.message);
}

/* A job that is released here has other users, or is new and holds nothing: no hook runs. */
static void gfi_add_need(void *user, const GfiAssetName *name, const GfiType *wanted) {
    GfiJobsDiscovery *discovery = user;
    GfiJobs *jobs = discovery->jobs;
    GfiJob *job = discovery->job;
    if (discovery->error.code != GF_OK) {
        return;
    }
    GfiJob *needed = gfi_jobs_acquire(jobs, job->content, name, wanted);
    GfiJobsNeed *need = NULL;
    if (needed && needed->listed == discovery->stamp) {
        /* The file has named it before. */
    } else if (needed && gfi_jobs_reaches(needed, job, discovery->stamp)) {
        gfi_refuse_need(discovery, name, GF_ERR_CYCLE, "the references form a cycle");
    } else if (!needed ||
               (need = gfi_alloc(&jobs->host, sizeof *need, _Alignof(GfiJobsNeed))) == NULL) {
        gfi_refuse_need(discovery, name, GF_ERR_OUT_OF_MEMORY, "no memory to load it");
    }
    if (need) {
        *need = (GfiJobsNeed){needed, NULL};
        *job->last_need = need;
        job->last_need = &need->next;
        needed->listed = discovery->stamp;
    } else if (needed) {
        gfi_jobs_release(jobs, needed);
    }
}

/* With no payload, the asset is in the cache. */
static void gfi_jobs_parse(GfiJobs *jobs, GfiJob *job, GfiPayload *payload) {
    GfiJobsDiscovery discovery = {.jobs = jobs, .job = job, .stamp = ++jobs->stamp};
    GfiMissing missing = {gfi_add_need, &discovery, 0};
    const GfiType *wanted = payload ? job->wanted : NULL;
    jobs->worked = true;
    job->asset = gfi_asset_parse(job->content, &job->name, wanted, payload, &missing);
    const GfError *error = missing.count ? &discovery.error : gf_content_error(job->content);
    if (job->asset) {
        gfi_close_job(jobs, job, GFI_JOBS_LOADED);
        gfi_stop_reading(jobs, job);
    } else if (error->code == GF_ERR_WRONG_TYPE && wanted) {
        /* The fault may be that of one referrer, and others share this job. */
        gfi_stop_reading(jobs, job);
        job->wanted = NULL;
        job->phase = GFI_JOBS_READING;
    } else if (error->code != GF_OK) {
        gfi_jobs_fail(jobs, job, error);
    }
}

/* ---- Walking ---- */

typedef struct GfiJobsWalker {
    GfiJobs *jobs;
    GfiWalk *walk;
    uint64_t stamp;
    const GfiJob *too_deep;
} GfiJobsWalker;

static void gfi_jobs_visit(GfiJobsWalker *walker, GfiJob *job, size_t depth);

/* Returns whether all that the job is known to need has loaded. */
static bool gfi_visit_needs(GfiJobsWalker *walker, GfiJob *job, size_t depth) {
    bool ready = true;
    for (const GfiJobsNeed *need = job->needs; need && job->phase != GFI_JOBS_FAILED;
         need = need->next) {
        gfi_jobs_visit(walker, need->job, depth + 1);
        ready &= need->job->phase == GFI_JOBS_LOADED;
        if (need->job->phase == GFI_JOBS_FAILED && job->phase != GFI_JOBS_LOADED) {
            GfError error;
            gfi_describe_need(&error, job, need->job->error.code, need->job->error.message);
            gfi_jobs_fail(walker->jobs, job, &error);
        }
    }
    return ready;
}

/* Returns whether the job has a payload to parse now. */
static bool gfi_jobs_fetch(GfiJobsWalker *walker, GfiJob *job) {
    GfiJobs *jobs = walker->jobs;
    if (job->phase == GFI_JOBS_READING) {
        gfi_workers_urge(&jobs->workers, &job->read, walker->walk->priority);
    }
    if (!gfi_jobs_have_time(jobs)) {
        return false;
    }
    if (job->phase == GFI_JOBS_READING && gfi_workers_take(&jobs->workers, &job->read)) {
        job->phase = GFI_JOBS_PARSING;
        if (job->read.error.code != GF_OK) {
            jobs->worked = true;
            gfi_jobs_fail(jobs, job, &job->read.error);
        }
    }
    return job->phase == GFI_JOBS_PARSING;
}

static void gfi_jobs_visit(GfiJobsWalker *walker, GfiJob *job, size_t depth) {
    GfiJobs *jobs = walker->jobs;
    if (job->walked == walker->stamp) {
        return;
    }
    if (depth > job->content->max_file_depth_) {
        walker->too_deep = job->phase == GFI_JOBS_LOADED ? walker->too_deep : job;
        return;
    }
    job->walked = walker->stamp;
    /* The game may have loaded it directly in the meantime. */
    if (job->phase < GFI_JOBS_LOADED && gfi_asset_find(job->content, &job->name)) {
        gfi_jobs_parse(jobs, job, NULL);
    }
    while (gfi_visit_needs(walker, job, depth) && job->phase < GFI_JOBS_LOADED &&
           gfi_jobs_fetch(walker, job)) {
        gfi_jobs_parse(jobs, job, &job->read.payload);
    }
    walker->walk->total++;
    walker->walk->loaded += job->phase == GFI_JOBS_LOADED;
}

void gfi_jobs_advance(GfiJobs *jobs, GfiJob *job, GfiWalk *walk) {
    GfiJobsWalker walker = {jobs, walk, ++jobs->stamp, NULL};
    gfi_jobs_visit(&walker, job, 1);
    walk->asset = job->asset;
    if (job->phase == GFI_JOBS_FAILED) {
        *walk->error = job->error;
    } else if (walker.too_deep && !job->asset) {
        /* Only the task fails: its jobs may be near enough to another task's. */
        GfError cause;
        gfi_fail(&cause, GF_ERR_LIMIT, "'%s': files refer to files deeper than max_file_depth, %zu",
                 walker.too_deep->name.path, job->content->max_file_depth_);
        gfi_describe_need(walk->error, job, cause.code, cause.message);
    }
}
