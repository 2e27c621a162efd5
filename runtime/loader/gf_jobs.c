#include "gf_jobs.h"

#include <string.h>

#include "gf_agent.h"
#include "gf_loading.h"
#include "gf_pins.h"

enum { GFI_READ_AHEAD_NEEDS = 256 };

/* An asset on its way. Its parent waits for it. */
typedef struct GfiFrame {
    struct GfiFrame *parent;
    GfiRequest request;
    GfiFetch *fetch;
    GfiNeed *unrequested; /* The needs before it have their fetches in `user`. */
    size_t requested;
    GfiAssetName name;
    GfiWait wait;
} GfiFrame;

bool gfi_jobs_have_time(const GfiJobs *jobs) {
    return !jobs->worked || gfi_seconds() < jobs->deadline;
}

static GfResult gfi_job_no_memory(const GfiJob *job, const char *path) {
    return gfi_asset_fail(&job->shelf->store->error, GF_ERR_OUT_OF_MEMORY, path,
                          "no memory to load it");
}

/* ---- The stack. ---- */

static void gfi_read_needs_ahead(GfiJob *job, GfiFrame *frame) {
    GfiFetches *fetches = &job->jobs->fetches;
    for (; frame->unrequested && frame->requested < GFI_READ_AHEAD_NEEDS; frame->requested++) {
        GfiNeed *need = frame->unrequested;
        frame->unrequested = need->next;
        if (fetches->workers.count > 0) {
            GfiAssetName name;
            gfi_need_name(&frame->wait, need, &name);
            need->user = gfi_fetch_ahead(fetches, job->shelf, &name, frame->request.file_depth + 1);
        }
    }
}

static void gfi_forget_needs(GfiJob *job, GfiFrame *frame) {
    for (GfiNeed *need = frame->wait.needs; need && need != frame->unrequested; need = need->next) {
        gfi_fetch_release(&job->jobs->fetches, need->user);
        need->user = NULL;
    }
    frame->unrequested = NULL;
    frame->requested = 0;
}

/* Ends the top frame's first need. */
static void gfi_answer_need(GfiJob *job, GfiAsset *asset) {
    GfiFrame *frame = job->top;
    if (asset) {
        gfi_fetch_release(&job->jobs->fetches, frame->wait.needs->user);
        frame->requested--;
    } else {
        gfi_forget_needs(job, frame);
    }
    gfi_wait_answer(&frame->wait, job->shelf->store, asset);
    gfi_read_needs_ahead(job, frame);
}

static GfiFrame *gfi_push_frame(GfiJob *job, const GfiAssetName *name) {
    GfiFrame *frame = gfi_alloc(&job->jobs->fetches.host, sizeof *frame, _Alignof(GfiFrame));
    if (!frame) {
        gfi_job_no_memory(job, name->path);
        return NULL;
    }
    memset(frame, 0, offsetof(GfiFrame, name));
    frame->parent = job->top;
    frame->name = *name;
    gfi_wait_init(&frame->wait, frame->name.path);
    return job->top = frame;
}

static void gfi_pop_frame(GfiJob *job) {
    GfiFrame *frame = job->top;
    job->top = frame->parent;
    gfi_forget_needs(job, frame);
    gfi_fetch_release(&job->jobs->fetches, frame->fetch);
    gfi_wait_destroy(&frame->wait, job->shelf->store);
    gfi_free(&job->jobs->fetches.host, frame, sizeof *frame);
}

/* Hands the top frame's asset, or with NULL the manager's error, to whoever waits for it. */
static void gfi_end_frame(GfiJob *job, GfiAsset *asset) {
    gfi_pop_frame(job);
    if (job->top) {
        gfi_answer_need(job, asset);
    } else {
        job->asset = asset;
    }
}

/* ---- Steps. ---- */

static void gfi_begin_need(GfiJob *job) {
    GfiFrame *parent = job->top;
    const GfiNeed *need = parent->wait.needs;
    GfiAssetName name;
    gfi_need_name(&parent->wait, need, &name);
    GfiFrame *frame = gfi_push_frame(job, &name);
    if (frame) {
        frame->request =
            gfi_request_within(&parent->request, &frame->name, need->wanted, need->depth);
    } else {
        gfi_answer_need(job, NULL);
    }
}

static GfResult gfi_begin_fetch(GfiJob *job, GfiFrame *frame) {
    GfResult result = gfi_load_check(job->shelf->store, &frame->request);
    if (result != GF_OK) {
        return result;
    }
    frame->fetch =
        gfi_fetch_acquire(&job->jobs->fetches, job->shelf, &frame->name, frame->request.file_depth);
    return frame->fetch ? GF_OK : gfi_job_no_memory(job, frame->name.path);
}

static void gfi_parse_frame(GfiJob *job, GfiFrame *frame) {
    GfiWait *wait = &frame->wait;
    size_t known = wait->count;
    GfiPayload *payload = gfi_fetch_payload(frame->fetch);
    GfiAsset *asset =
        payload ? gfi_load_parse(job->shelf->store, &frame->request, payload, wait) : NULL;
    job->jobs->worked = true;
    if (wait->needs) {
        job->total += wait->count - known;
        frame->unrequested = wait->needs;
        gfi_read_needs_ahead(job, frame);
        return;
    }
    job->loaded += asset != NULL;
    gfi_fetch_use_up(frame->fetch);
    gfi_end_frame(job, asset);
}

/* Another load has brought the asset in. It counts only if this one has had to wait for it. */
static void gfi_take_cached(GfiJob *job, const GfiFrame *frame) {
    GfiAsset *asset = gfi_load_hold(job->shelf->store, &frame->request);
    if (asset && (frame->fetch || !frame->parent)) {
        job->loaded++;
    } else if (asset) {
        job->total--;
    }
    gfi_end_frame(job, asset);
}

/* Returns false if the job has to wait. */
static bool gfi_job_step(GfiJob *job, int32_t priority) {
    GfiFrame *frame = job->top;
    GfiFetches *fetches = &job->jobs->fetches;
    bool is_cached = gfi_store_find(job->shelf->store, &frame->name, frame->request.wanted);
    bool can_read = !is_cached && (frame->fetch || gfi_begin_fetch(job, frame) == GF_OK);
    if (can_read) {
        gfi_fetch_urge(fetches, frame->fetch, priority);
    }
    /* Hooks take time too, so even an asset that is in the cache waits for its turn. */
    if (!gfi_jobs_have_time(job->jobs)) {
        return false;
    }
    if (is_cached) {
        gfi_take_cached(job, frame);
    } else if (!can_read) {
        gfi_end_frame(job, NULL);
    } else if (frame->wait.needs) {
        gfi_begin_need(job);
    } else if (gfi_fetch_has_arrived(fetches, frame->fetch)) {
        gfi_parse_frame(job, frame);
    } else {
        return false;
    }
    return true;
}

/* ---- A job's life. ---- */

static void gfi_job_drop_work(GfiJob *job) {
    while (job->top) {
        gfi_pop_frame(job);
    }
    gfi_fetch_release(&job->jobs->fetches, job->early);
    job->early = NULL;
}

/* The job has let go of everything before any unload hook runs, as a hook may remove its task. */
static void gfi_job_let_go(GfiWatcher *watcher) {
    GfiJob *job = (GfiJob *)(void *)watcher, work = *job;
    GfiStore *store = job->shelf->store;
    gfi_store_unwatch(store, watcher);
    *job =
        (GfiJob){.jobs = job->jobs, .name = job->name, .loaded = job->loaded, .total = job->total};
    gfi_job_drop_work(&work);
    gfi_shelf_release(&work.jobs->fetches, work.shelf);
    gfi_scene_release(store, work.scene);
    if (work.asset) {
        gfi_store_release(store, work.asset);
    }
}

GfiJob *gfi_job_new(GfiJobs *jobs, GfiStore *store, const char *name) {
    size_t name_size = strlen(name) + 1;
    GfiJob *job = gfi_alloc(&jobs->fetches.host, sizeof *job + name_size, _Alignof(GfiJob));
    GfiShelf *shelf = job ? gfi_shelf_acquire(&jobs->fetches, store) : NULL;
    if (!shelf) {
        gfi_free(&jobs->fetches.host, job, sizeof *job + name_size);
        return NULL;
    }
    *job = (GfiJob){.watcher.let_go = gfi_job_let_go,
                    .jobs = jobs,
                    .shelf = shelf,
                    .scene = gfi_scene_retain(store),
                    .name = memcpy(job + 1, name, name_size),
                    .total = 1};
    gfi_store_watch(store, &job->watcher);
    return job;
}

void gfi_job_destroy(GfiJob *job) {
    if (job->shelf) {
        gfi_job_let_go(&job->watcher);
    }
    gfi_free(&job->jobs->fetches.host, job, sizeof *job + strlen(job->name) + 1);
}

void gfi_job_read_ahead(GfiJob *job) {
    GfiAssetName name;
    if (!job->has_read_ahead && job->shelf &&
        !gfi_asset_name(&name, (GfString){"", 0}, job->name, strlen(job->name))) {
        job->early = gfi_fetch_ahead(&job->jobs->fetches, job->shelf, &name, 0);
    }
    job->has_read_ahead = true;
}

static bool gfi_job_is_stale(const GfiJob *job, GfError *error) {
    if (!job->shelf) {
        gfi_asset_fail(error, GF_ERR_STALE, job->name, "its content manager was destroyed");
    } else if (job->scene && job->scene->ended) {
        gfi_asset_fail(error, GF_ERR_STALE, job->name, "its scene, %lu, has ended",
                       (unsigned long)job->scene->number);
    }
    return error->code != GF_OK;
}

static void gfi_job_begin(GfiJob *job) {
    GfiAssetName name;
    GfString text = {job->name, strlen(job->name)};
    if (gfi_asset_resolve(&name, text, &job->shelf->store->error) == GF_OK &&
        gfi_push_frame(job, &name)) {
        job->top->request = (GfiRequest){.name = &job->top->name, .scene = job->scene};
    }
}

bool gfi_job_advance(GfiJob *job, int32_t priority, GfError *error) {
    if (gfi_job_is_stale(job, error)) {
        gfi_job_drop_work(job);
        return true;
    }
    if (!job->top) {
        gfi_job_begin(job);
    }
    while (job->top) {
        if (!gfi_job_step(job, priority)) {
            return false;
        }
    }
    if (job->asset) {
        job->loaded = job->total;
    } else {
        *error = job->shelf->store->error;
    }
    gfi_job_drop_work(job);
    return true;
}

GfAny gfi_job_finish(GfiJob *job, GfError *error) {
    GfiAsset *asset = job->asset;
    if (asset && gfi_pin(job->shelf->store, asset, job->scene, NULL) == GF_OK) {
        return asset->root;
    }
    if (asset) {
        gfi_asset_fail(error, GF_ERR_OUT_OF_MEMORY, asset->path, "no memory to keep it");
    }
    return (GfAny){NULL, NULL};
}
