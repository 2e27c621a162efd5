/* Drives the two network agents by the commands in its arguments, and prints each event as a line
 * of tab-separated fields. See servers.py. */
#define _POSIX_C_SOURCE 200809L
#include <errno.h>
#include <netdb.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "game.h"
#include "gf_thread.h"

static PatchTasks patches;
static WebTasks requests;
static pthread_t main_thread;
static float real_dt;
static const char *remove_in = "", *shown_header = "x-answer";
static bool updating;
static uint64_t received;
static size_t blocks, allocations, refuse_at;
static size_t finished;
static uint32_t lookups, syncs, hold_syncs, break_syncs, slow_disk, retried;

static void require(bool condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "driver: %s\n", what);
        abort();
    }
}

static void nap(void) {
    nanosleep(&(struct timespec){0, 1000000}, NULL);
}

/* These two replace the C library's. No name ever resolves, and stuck.test never answers. */
int getaddrinfo(const char *name, const char *service, const struct addrinfo *hints,
                struct addrinfo **result) {
    (void)service, (void)hints, (void)result;
    gfi_atomic_add(&lookups, 1);
    while (strcmp(name, "stuck.test") == 0) {
        nap();
    }
    return EAI_NONAME;
}

/* Only the first flush can be held. */
int fsync(int descriptor) {
    (void)descriptor;
    if (gfi_atomic_replace(&syncs, 0, 1)) {
        while (gfi_atomic_load(&hold_syncs)) {
            nap();
        }
    }
    errno = EIO;
    return gfi_atomic_load(&break_syncs) ? -1 : 0;
}

/* Emptying a part file is the one thing that this disk is slow at. */
int ftruncate(int descriptor, off_t size) {
    char path[64];
    for (uint32_t left = gfi_atomic_load(&slow_disk); left > 0; left--) {
        nap();
    }
    snprintf(path, sizeof path, "/dev/fd/%d", descriptor);
    return truncate(path, size);
}

int ftruncate64(int descriptor, off_t size) {
    return ftruncate(descriptor, size);
}

static void *count_alloc(void *user, size_t size, size_t align) {
    (void)user;
    require(pthread_equal(pthread_self(), main_thread), "the allocator ran on another thread");
    if (++allocations == refuse_at) {
        return NULL;
    }
    blocks++;
    return aligned_alloc(align, (size + align - 1) / align * align);
}

static void count_free(void *user, void *block, size_t size) {
    (void)user, (void)size;
    require(pthread_equal(pthread_self(), main_thread), "the allocator ran on another thread");
    blocks--;
    free(block);
}

static void report(void *context, GfResult code, const char *message) {
    (void)context;
    printf("report\t%s\t%s\n", gf_result_name(code), message);
}

static bool print_event(const char *event, uint64_t tag, const GfError *error, int status,
                        uint64_t so_far, uint64_t total) {
    require(updating && pthread_equal(pthread_self(), main_thread), "a hook ran outside update");
    received = so_far;
    printf("%s\t%zu\t%s\t%s\t%d\t%zu\t%zu\t", event, (size_t)tag, gf_result_name(error->code),
           error->message, status, (size_t)so_far, (size_t)total);
    return strcmp(remove_in, event) == 0;
}

static void on_patch(const char *event, PatchTask *task) {
    const GfDownload *data = &task->data;
    bool removes =
        print_event(event, task->tag, &data->error, data->status, data->received, data->total);
    printf("%f\n", data->bytes_per_second);
    if (data->retried != retried) {
        retried = data->retried;
        printf("retried\t%u\n", (unsigned)retried);
    }
    require(!removes || patch_tasks_remove(&patches, task->handle), "remove");
}

static void on_web(const char *event, WebTask *task) {
    const GfRequest *data = &task->data;
    const char *header = gf_request_header(data, shown_header);
    bool removes =
        print_event(event, task->tag, &data->error, data->status, data->received, data->total);
    printf("0\t%s\t", header ? header : "(none)");
    for (size_t i = 0; i < data->response_size; i++) {
        printf("%02x", (unsigned char)data->response[i]);
    }
    printf("\n");
    require(data->response[data->response_size] == '\0', "the response lacks its NUL");
    require(!removes || web_tasks_remove(&requests, task->handle), "remove");
}

#define DEFINE_HOOKS(event)                                 \
    void patch_on_##event(PatchTask *task, void *context) { \
        (void)context;                                      \
        on_patch(#event, task);                             \
    }                                                       \
    void web_on_##event(WebTask *task, void *context) {     \
        (void)context;                                      \
        on_web(#event, task);                               \
    }

DEFINE_HOOKS(start)
DEFINE_HOOKS(progress)
DEFINE_HOOKS(success)
DEFINE_HOOKS(failure)

static void print_finish(uint64_t tag, GfOutcome outcome) {
    static const char *const names[] = {"done", "failed", "cancelled"};
    finished++;
    printf("finish\t%zu\t%s\n", (size_t)tag, names[outcome]);
}

void patch_task_on_finish(PatchTask *task, GfOutcome outcome, void *context) {
    (void)context;
    print_finish(task->tag, outcome);
}

void web_task_on_finish(WebTask *task, GfOutcome outcome, void *context) {
    (void)context;
    print_finish(task->tag, outcome);
}

/* Returns whether any task is left. */
static bool tick(void) {
    updating = true;
    patch_tasks_update(&patches, 0, real_dt);
    web_tasks_update(&requests, 0, real_dt);
    updating = false;
    nap();
    return patch_tasks_list(&patches, NULL, 0) + web_tasks_list(&requests, NULL, 0) > 0;
}

static char **next_word;

static bool is(const char *command) {
    bool same = *next_word && strcmp(*next_word, command) == 0;
    next_word += same;
    return same;
}

static char *word(void) {
    char *text = *next_word++;
    return strcmp(text, "(null)") == 0 ? NULL : text;
}

static size_t number(void) {
    return strtoul(word(), NULL, 10);
}

/* The arguments are wiped afterwards, to show that the task has copies. */
static void add(bool is_download) {
    static uint64_t tag;
    static char body[4 << 20];
    char **first = next_word, *url = word();
    GfHeader headers[8];
    GfRequestDesc desc = {.headers = headers};
    while (is("header")) {
        headers[desc.header_count].name = word();
        headers[desc.header_count++].value = word();
    }
    if (is("body")) {
        FILE *file = fopen(word(), "rb");
        desc.body = body;
        desc.body_size = fread(body, 1, sizeof body, file);
        fclose(file);
    }
    desc.method = is("method") ? word() : NULL;
    GfDownloadDesc options = {.headers = headers, .header_count = desc.header_count};
    options.sha256 = is("sha256") ? word() : NULL;
    options.size = is("size") ? number() : 0;
    options.retries = is("retries") ? (uint32_t)number() : 0;
    bool plain = next_word == first + 1;
    const void *task;
    if (!is_download) {
        task = web_tasks_request(&requests, url, plain ? NULL : &desc, 0, tag++);
    } else if (plain) {
        task = patch_tasks_download(&patches, url, word(), 0, tag++);
    } else {
        task = patch_tasks_download_with(&patches, url, word(), &options, 0, tag++);
    }
    if (!task) {
        printf("refused\n");
    }
    memset(body, 0, desc.body_size);
    for (; first < next_word; first++) {
        memset(*first, '?', strlen(*first));
    }
}

static void obey(void) {
    if (is("download")) {
        add(true);
    } else if (is("request")) {
        add(false);
    } else if (is("run")) {
        while (tick()) {
        }
    } else if (is("ticks")) {
        for (size_t count = number(); count > 0; count--) {
            tick();
        }
    } else if (is("until_received")) {
        for (size_t size = number(); received < size && tick();) {
        }
    } else if (is("until_lookup")) {
        while (!gfi_atomic_load(&lookups) && tick()) {
        }
    } else if (is("until_sync")) {
        while (!gfi_atomic_load(&syncs) && tick()) {
        }
    } else if (is("until_finished")) {
        for (size_t count = number(); finished < count && tick();) {
        }
    } else if (is("until_retry")) {
        while (!retried && tick()) {
        }
    } else if (is("show")) {
        shown_header = word();
    } else if (is("break_syncs")) {
        gfi_atomic_store(&break_syncs, 1);
    } else if (is("slow_disk")) {
        gfi_atomic_store(&slow_disk, (uint32_t)number());
    } else if (is("hold_syncs")) {
        gfi_atomic_store(&hold_syncs, (uint32_t)number());
    } else if (is("dt")) {
        real_dt = strtof(word(), NULL);
    } else if (is("pause")) {
        patch_tasks_set_paused(&patches, number() != 0);
    } else if (is("cancel")) {
        patch_tasks_remove_all(&patches);
        web_tasks_remove_all(&requests);
    } else if (is("remove_in")) {
        remove_in = word();
    } else if (is("mark")) {
        printf("mark\n");
    } else if (is("die")) {
        raise(SIGKILL);
    } else {
        require(is("file_limit"), *next_word);
        rlim_t size = number();
        signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){size, size});
    }
}

int main(int count, char **words) {
    GfTasksConfig config = {.allocator = {count_alloc, count_free, NULL}, .report = report};
    (void)count;
    next_word = words + 1;
    main_thread = pthread_self();
    setvbuf(stdout, NULL, _IOLBF, 0);
    refuse_at = is("refuse_at") ? number() : 0;
    config.timeout_seconds = is("timeout") ? strtof(word(), NULL) : 0;
    config.max_response_size = is("max_response") ? number() : 0;
    config.ca_file = is("trust") ? word() : NULL;
    if (patch_tasks_init(&patches, &config) == GF_OK &&
        web_tasks_init(&requests, &config) == GF_OK) {
        while (*next_word) {
            obey();
        }
    } else {
        printf("refused\n");
    }
    patch_tasks_destroy(&patches);
    web_tasks_destroy(&requests);
    require(blocks == 0, "memory was not given back");
    return 0;
}
