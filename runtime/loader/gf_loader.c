#include "gf_loader.h"

#include <string.h>

/* Without reading ahead, a tick could finish no more tasks than there are agents. */
enum { GFI_READ_AHEAD_TASKS = 64, GFI_DEFAULT_WORKERS = 2 };

#define GFI_DEFAULT_BUDGET 0.004

GfResult gfi_loader_init(GfiLoader *loader, const GfiTasks *tasks, const GfTasksConfig *config,
                         size_t data_offset) {
    GfTasksConfig given = config ? *config : (GfTasksConfig){0};
    size_t workers = given.workers ? given.workers : GFI_DEFAULT_WORKERS;
    loader->jobs.host = tasks->slab.host;
    loader->tasks = tasks;
    loader->data_offset = data_offset;
    loader->budget = GFI_DEFAULT_BUDGET;
    if (workers > GFI_MAX_WORKERS) {
        return gfi_report(&loader->jobs.host, GF_ERR_LIMIT, "config.workers is more than %d",
                          GFI_MAX_WORKERS);
    }
    return gfi_workers_init(&loader->jobs.workers, &loader->jobs.host,
                            given.no_threads ? 0 : workers);
}

void gfi_loader_destroy(GfiLoader *loader) {
    GfiHost host = loader->jobs.host;
    gfi_jobs_destroy(&loader->jobs);
    *loader = (GfiLoader){.jobs.host = host};
}

GfResult gfi_loader_set_budget(GfiLoader *loader, float seconds) {
    if (!(seconds >= 0)) {
        return gfi_report(&loader->jobs.host, GF_ERR_INVALID_ARGUMENT,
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
        .abandoned = loader->jobs.dropped_count,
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

/* Gives the task its job, if it has none. */
static GfResult gfi_loader_attach(GfiLoader *loader, GfLoad *load, GfError *error) {
    GfiAssetName name;
    if (load->job_) {
        return GF_OK;
    }
    if (gfi_asset_resolve(&name, load->name, error) != GF_OK) {
        return error->code;
    }
    load->job_ = gfi_jobs_acquire(&loader->jobs, load->content, &name, NULL);
    return load->job_
               ? GF_OK
               : gfi_fail(error, GF_ERR_OUT_OF_MEMORY, "'%s': no memory to load it", name.path);
}

void gfi_loader_begin_tick(GfiLoader *loader) {
    loader->jobs.deadline = gfi_seconds() + loader->budget;
    loader->jobs.worked = false;
}

void gfi_loader_end_tick(GfiLoader *loader) {
    gfi_jobs_collect(&loader->jobs);
    if (loader->jobs.workers.count == 0) {
        return;
    }
    GfiRead *reads[GFI_READ_AHEAD_TASKS];
    size_t count = 0;
    GfiQueueWalk waiting;
    gfi_queue_begin_walk(&loader->tasks->queue, &waiting);
    for (size_t i = 0; i < GFI_READ_AHEAD_TASKS; i++) {
        GfiTask *task = gfi_tasks_walk(loader->tasks, &loader->tasks->queue, &waiting);
        if (!task) {
            break;
        }
        GfLoad *load = (GfLoad *)(void *)((char *)task + loader->data_offset);
        GfError unheard; /* The task meets it again when it starts. */
        if (gfi_loader_attach(loader, load, &unheard) == GF_OK) {
            reads[count] = gfi_job_pending_read(load->job_);
            count += reads[count] != NULL;
        }
    }
    gfi_workers_plan(&loader->jobs.workers, reads, count);
}

bool gfi_load_init(GfiLoader *loader, GfLoad *load, GfContent *content, const char *name) {
    const GfiHost *host = &loader->jobs.host;
    if (!content || !name) {
        gfi_report(host, GF_ERR_INVALID_ARGUMENT, "a load needs a content manager and a name");
        return false;
    }
    char *cursor = gfi_alloc(host, strlen(name) + 1, 1);
    if (!cursor) {
        return false;
    }
    *load = (GfLoad){.content = content, .name = gfi_put_text(&cursor, name), .total = 1};
    if (loader->live++ == 0) {
        loader->finished = loader->failed = loader->total = 0;
        loader->partial = loader->fraction = 0;
    }
    loader->total++;
    return true;
}

static GfiEvent gfi_loader_finish(GfiLoader *loader, GfLoad *load, GfiAsset *asset) {
    loader->jobs.worked = true;
    loader->finished++;
    load->counted_ = true;
    gfi_set_share(loader, load, 0);
    if (!asset) {
        loader->failed++;
        return GFI_EVENT_FAILURE;
    }
    asset->pinned = true;
    load->asset = asset->root;
    return GFI_EVENT_SUCCESS;
}

GfiEvent gfi_load_poll(GfiLoader *loader, GfLoad *load, int32_t priority) {
    /* Hooks take time too, so even an asset that is in the cache waits for its turn. */
    bool has_time = gfi_jobs_have_time(&loader->jobs);
    GfError error;
    error.code = GF_OK;
    GfiWalk walk = {.priority = priority, .error = &error};
    if (gfi_loader_attach(loader, load, &error) == GF_OK) {
        gfi_jobs_advance(&loader->jobs, load->job_, &walk);
    }
    if (!has_time || gfi_agent_lost_task(loader->tasks)) { /* A content hook may remove it. */
        return GFI_EVENT_NONE;
    }
    if (error.code != GF_OK) {
        load->error = error;
        return gfi_loader_finish(loader, load, NULL);
    }
    bool moved = walk.loaded != load->loaded || walk.total != load->total;
    load->total = walk.total;
    load->loaded = walk.asset ? walk.total : walk.loaded;
    if (walk.asset) {
        return gfi_loader_finish(loader, load, walk.asset);
    }
    gfi_set_share(loader, load, (double)load->loaded / (double)load->total);
    return moved ? GFI_EVENT_PROGRESS : GFI_EVENT_NONE;
}

void gfi_load_destroy(GfiLoader *loader, GfLoad *load) {
    loader->live--;
    loader->total -= !load->counted_;
    gfi_set_share(loader, load, 0);
    gfi_free(&loader->jobs.host, (char *)load->name, strlen(load->name) + 1);
    if (load->job_) {
        gfi_jobs_release(&loader->jobs, load->job_);
    }
}
