/* Prints an .xnb file as JSON: its header, its readers and, for a stock asset, its values. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "stock.h"
#include "values.h"

static const char usage[] = "usage: xnbdump [--bytes] FILE.xnb\n"
                            "  --bytes  also print pixels, samples and buffers, in hex\n";

static void print_info(const GfXnbInfo *info, void *user) {
    static const char *const compressions[] = {"none", "lzx", "lz4"};
    Json *json = user;
    json_open(json, NULL, '{');
    json_string(json, "platform", &info->header.platform, 1);
    json_integer(json, "version", info->header.version);
    json_bool(json, "hidef", info->header.hidef);
    json_text(json, "compression", compressions[info->header.compression]);
    json_integer(json, "file_size", (int64_t)info->header.file_size);
    json_integer(json, "payload_size", (int64_t)info->header.payload_size);
    json_open(json, "readers", '[');
    for (size_t i = 0; i < info->reader_count; i++) {
        json_open(json, NULL, '{');
        json_text(json, "name", info->readers[i].stored_name);
        json_integer(json, "version", info->readers[i].version);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_integer(json, "shared_resource_count", (int64_t)info->shared_count);
    json_text(json, "root_reader", info->root_reader ? info->root_reader->name : NULL);
}

/* The root is as high up as the path goes, so that references with ".." stay inside it. */
static size_t root_length(const char *path) {
    const char *colon = strrchr(path, ':');
    size_t length = 0;
    for (size_t start = 0, size; path[start + (size = strcspn(path + start, "/\\"))];
         start += size + 1) {
        if (size == 0 || strncmp(path + start, "..", size) == 0 ||
            (colon && colon >= path + start)) {
            length = start + size + 1;
        }
    }
    return length;
}

/* A file of a game's own type is no failure: its header and readers are all there is to show. */
static bool print_file(GfContent *content, const char *name, Dump *dump) {
    if (gf_content_inspect(content, name, print_info, &dump->json) != GF_OK) {
        return false;
    }
    GfAny value = gf_content_load_any(content, name);
    const GfError *error = gf_content_error(content);
    bool has_value = error->code == GF_OK || error->code == GF_ERR_NULL_ASSET;
    if (has_value) {
        dump_any(dump, "value", value);
    } else {
        json_text(&dump->json, "error", error->message);
    }
    json_close(&dump->json, '}');
    return has_value || error->code == GF_ERR_UNKNOWN_READER;
}

int main(int argc, char **argv) {
    Dump dump = {.with_bytes = argc == 3 && strcmp(argv[1], "--bytes") == 0};
    if (argc != 2 + dump.with_bytes || argv[argc - 1][0] == '-') {
        bool asked = argc == 2 && (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h"));
        fputs(usage, asked ? stdout : stderr);
        return asked ? 0 : 2;
    }
    char root[2048], *path = argv[argc - 1], *extension = strrchr(path, '.');
    if (extension && strlen(extension) == 4 && strspn(extension + 1, "xnbXNB") == 3) {
        *extension = '\0';
    }
    size_t length = root_length(path);
    snprintf(root, sizeof root, "%.*s", (int)length, path);

    GfContent content;
    if (stock_content_init(&content, &(GfContentConfig){.root = root}) != GF_OK) {
        return 2;
    }
    bool printed = print_file(&content, path + length, &dump);
    if (!printed) {
        fprintf(stderr, "xnbdump: %s\n", gf_content_error(&content)->message);
    }
    gf_content_destroy(&content);
    free(dump.seen);
    return printed && fflush(stdout) == 0 ? 0 : 1;
}
