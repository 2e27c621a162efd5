/* Checked and retried downloads, and a request's method, against its own server on loopback. */
#define _POSIX_C_SOURCE 200809L
#include <arpa/inet.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#include "network.h"

#define CHECK(condition) check(condition, #condition)
#define ABC_SHA256 "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"

typedef struct Results {
    int downloaded, corrupt, answered;
    uint32_t retried;
} Results;

static void check(bool holds, const char *text) {
    if (!holds) {
        fprintf(stderr, "failed: %s\n", text);
        abort();
    }
}

/* Answers one request, which must hold `expected`. */
static void answer(int listener, const char *expected, const char *status, const char *body) {
    char request[2048] = "";
    int client = accept(listener, NULL, NULL);
    CHECK(client >= 0);
    for (size_t size = 0; !strstr(request, "\r\n\r\n");) {
        ssize_t count = read(client, request + size, sizeof request - 1 - size);
        CHECK(count > 0);
        size += (size_t)count;
    }
    CHECK(strstr(request, expected) != NULL);
    dprintf(client, "HTTP/1.1 %s\r\nConnection: close\r\nContent-Length: %zu\r\n\r\n%s", status,
            strlen(body), body);
    close(client);
}

static void *serve(void *argument) {
    int listener = *(int *)argument;
    answer(listener, "X-Build: 7", "503 Busy", "");
    answer(listener, "X-Build: 7", "200 OK", "abc");
    answer(listener, "X-Build: 7", "200 OK", "xyz");
    answer(listener, "DELETE /", "200 OK", "gone");
    return NULL;
}

void ar_patch_on_success(ArPatchTask *task, void *context) {
    Results *results = context;
    results->downloaded++;
    results->retried += task->data.retried;
}

void ar_patch_on_failure(ArPatchTask *task, void *context) {
    CHECK(task->data.error.code == GF_ERR_CORRUPT);
    ((Results *)context)->corrupt++;
}

void ar_score_on_success(ArScoreTask *task, void *context) {
    CHECK(strcmp(task->data.response, "gone") == 0);
    ((Results *)context)->answered++;
}

void ar_score_on_failure(ArScoreTask *task, void *context) {
    (void)context;
    check(false, task->data.error.message);
}

static void run(ArPatchTasks *patches, ArScoreTasks *scores) {
    while (ar_patch_tasks_list(patches, NULL, 0) + ar_score_tasks_list(scores, NULL, 0) > 0) {
        ar_patch_tasks_update(patches, 0, 0.001f);
        ar_score_tasks_update(scores, 0, 0.001f);
        nanosleep(&(struct timespec){0, 1000000}, NULL);
    }
}

int main(void) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    pthread_t server;
    char url[64];
    CHECK(setenv("no_proxy", "*", 1) == 0);
    CHECK(bind(listener, (struct sockaddr *)&address, size) == 0 && listen(listener, 4) == 0);
    CHECK(getsockname(listener, (struct sockaddr *)&address, &size) == 0);
    CHECK(pthread_create(&server, NULL, serve, &listener) == 0);
    snprintf(url, sizeof url, "http://127.0.0.1:%d/", ntohs(address.sin_port));

    Results results = {0};
    GfTasksConfig config = {.context = &results};
    ArPatchTasks patches;
    ArScoreTasks scores;
    CHECK(ar_patch_tasks_init(&patches, &config) == GF_OK);
    CHECK(ar_score_tasks_init(&scores, &config) == GF_OK);

    GfSha256 hash = gf_sha256("abc", 3);
    CHECK(strcmp(hash.hex, ABC_SHA256) == 0);
    GfHeader build = {"X-Build", "7"};
    GfDownloadDesc desc = {
        .sha256 = hash.hex, .size = 3, .headers = &build, .header_count = 1, .retries = 2};
    for (int i = 0; i < 2; i++) {
        CHECK(ar_patch_tasks_download_with(&patches, url, "network.pak", &desc, 0, 0) != NULL);
        run(&patches, &scores);
    }
    CHECK(results.downloaded == 1 && results.retried == 1 && results.corrupt == 1);

    char kept[8] = "";
    FILE *file = fopen("network.pak", "rb");
    CHECK(file && fread(kept, 1, sizeof kept - 1, file) == 3 && strcmp(kept, "abc") == 0);
    fclose(file);
    remove("network.pak");

    CHECK(ar_score_tasks_request(&scores, url, &(GfRequestDesc){.method = "DELETE"}, 0, 0) != NULL);
    run(&patches, &scores);
    CHECK(results.answered == 1);

    ar_score_tasks_destroy(&scores);
    ar_patch_tasks_destroy(&patches);
    pthread_join(server, NULL);
    close(listener);
    return 0;
}
