#include "gf_loader.h"

/* Without reading ahead, a tick could finish no more tasks than there are agents. */
enum { GFI_READ_AHEAD_TASKS = 64, GFI_DEFAULT_WORKERS = 2 };

#define GFI_DEFAULT_BUDGET 0.004

GfResult gfi_loader_init(GfiLoader *loader, const GfiTasks *tasks, const GfTasksConfig *config,
                         size_t data_offset) {
    GfTasksConfig given = config ? *config : (GfTasksConfig){0};
    size_t workers = given.workers ? given.workers : GFI_DEFAULT_WORKERS;
    loader->jobs.fetches.host = tasks->slab.host;
    loader->tasks = tasks;
    loader->data_offset = data_offset;
    loader->budget = GFI_DEFAULT_BUDGET;
    if (workers > GFI_MAX_WORKERS) {
        return gfi_report(&loader->jobs.fetches.host, GF_ERR_LIMIT,
                          "config.workers is more than %d", GFI_MAX_WORKERS);
    }
    return gfi_workers_init(&loader->jobs.fetches.workers, &loader->jobs.fetches.host,
                            given.no_threads ? 0 : workers);
}

void gfi_loader_destroy(GfiLoader *loader) {
    GfiHost host = loader->jobs.fetches.host;
    gfi_fetches_destroy(&loader->jobs.fetches);
    *loader = (GfiLoader){.jobs.fetches.host = host};
}

GfResult gfi_loader_set_budget(GfiLoader *loader, float seconds) {
    if (!(seconds >= 0)) {
        return gfi_report(&loader->jobs.fetches.host, GF_ERR_INVALID_ARGUMENT,
                          "the time budget must be 0 or more");
    }
    loader->budget = seconds;
    return GF_OK;
}

GfLoadProgress gfi_loader_progress(const GfiLoader *loader) {
    return (GfLoadProgress){
        .finished = loader->finished,
        .failed = loader->failed,
        .total = loader->total,
        .fraction = loader->finished < loader->total ? loader->fraction : 1,
        .abandoned = loader->jobs.fetches.dropped_count,
    };
}

/* Finding a dependency or adding a task makes the work longer, and the fraction then waits. */
static void gfi_set_share(GfiLoader *loader, GfLoad *load, double share) {
    loader->partial += share - load->share_;
    load->share_ = share;
    if (loader->finished < loader->total) {
        float now = (float)(((double)loader->finished + loader->partial) / (double)loader->total);
        loader->fraction = now > loader->fraction && now < 1 ? now : loader->fraction;
    }
}

void gfi_loader_begin_tick(GfiLoader *loader) {
    loader->jobs.deadline = gfi_seconds() + loader->budget;
    loader->jobs.worked = false;
}

void gfi_loader_end_tick(GfiLoader *loader) {
    GfiFetches *fetches = &loader->jobs.fetches;
    gfi_fetches_collect(fetches);
    if (fetches->workers.count == 0) {
        return;
    }
    GfiQueueWalk waiting;
    gfi_queue_begin_walk(&loader->tasks->queue, &waiting);
    for (size_t i = 0; i < GFI_READ_AHEAD_TASKS; i++) {
        GfiTask *task = gfi_tasks_walk(loader->tasks, &loader->tasks->queue, &waiting);
        if (!task) {
            break;
        }
        gfi_job_read_ahead(((GfLoad *)(void *)((char *)task + loader->data_offset))->job_);
    }
    for (size_t left = fetches->unscouted_count; left > 0 && gfi_jobs_have_time(&loader->jobs);
         left--) {
        loader->jobs.worked |= gfi_fetches_scout(fetches);
    }
    gfi_workers_wake(&fetches->workers);
}

bool gfi_load_init(GfiLoader *loader, GfLoad *load, GfContent *content, const char *name) {
    const GfiHost *host = &loader->jobs.fetches.host;
    if (!content || !name) {
        gfi_report(host, GF_ERR_INVALID_ARGUMENT, "a load needs a content manager and a name");
        return false;
    }
    GfiJob *job = gfi_job_new(&loader->jobs, &content->store_, name);
    if (!job) {
        return false;
    }
    *load = (GfLoad){.content = content, .name = job->name, .total = 1, .job_ = job};
    if (loader->live++ == 0) {
        loader->finished = loader->failed = loader->total = 0;
        loader->partial = loader->fraction = 0;
    }
    loader->total++;
    return true;
}

static GfiEvent gfi_loader_finish(GfiLoader *loader, GfLoad *load) {
    loader->jobs.worked = true;
    loader->finished++;
    load->counted_ = true;
    gfi_set_share(loader, load, 0);
    load->asset = gfi_job_finish(load->job_, &load->error);
    loader->failed += !load->asset.type_;
    return load->asset.type_ ? GFI_EVENT_SUCCESS : GFI_EVENT_FAILURE;
}

GfiEvent gfi_load_poll(GfiLoader *loader, GfLoad *load, int32_t priority) {
    GfiJob *job = load->job_;
    bool ended = gfi_job_advance(job, priority, &load->error);
    if (gfi_agent_lost_task(loader->tasks)) { /* A content hook may remove it. */
        return GFI_EVENT_NONE;
    }
    bool moved = job->loaded != load->loaded || job->total != load->total;
    load->total = job->total;
    load->loaded = job->loaded;
    if (ended) {
        return gfi_loader_finish(loader, load);
    }
    gfi_set_share(loader, load, (double)load->loaded / (double)load->total);
    return moved ? GFI_EVENT_PROGRESS : GFI_EVENT_NONE;
}

void gfi_load_destroy(GfiLoader *loader, GfLoad *load) {
    loader->live--;
    loader->total -= !load->counted_;
    gfi_set_share(loader, load, 0);
    gfi_job_destroy(load->job_);
}
