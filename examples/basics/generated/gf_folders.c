/* gf_folders.c: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
#if defined(__INCLUDE_LEVEL__) && __INCLUDE_LEVEL__ && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE /* For a unity build that starts with this file. */
#define _FILE_OFFSET_BITS 64
#endif
#if !defined(_WIN32) && !defined(_POSIX_C_SOURCE)
#define _POSIX_C_SOURCE 200809L
#endif
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif
#include "gf_folders.h"

#include <string.h>

#include "gf_arena.h"
#include "gf_fold.h"

/* What changes when a folder gains or loses an entry, or is replaced. Times are in nanoseconds. */
typedef struct GfiFolderStamp {
    uint64_t identity, changed;
} GfiFolderStamp;

typedef struct GfiListing {
    GfiFolderStamp stamp;
    bool is_settled;  /* A later change to the folder cannot have the same stamp. */
    GfiNames entries; /* From a folded name to its spelling on the disk. */
    GfiArena texts;
    size_t size; /* With the path, which follows. */
} GfiListing;

#define GFI_NANOSECONDS UINT64_C(1000000000)

/* Of several entries that fold alike, the least wins, so that their order does not matter. */
static bool gfi_listing_add(GfiListing *listing, const GfiHost *host, const char *name) {
    char key[GFI_MAX_FOLDED];
    size_t size = strlen(name);
    if (size > GFI_MAX_UNFOLDED) {
        return true;
    }
    size_t key_size = gfi_fold(key, name, size);
    const char *rival = gfi_names_find(&listing->entries, key, key_size);
    if (rival && strcmp(rival, name) < 0) {
        return true;
    }
    char *copy = gfi_arena_alloc(&listing->texts, host, 0, size + 1 + key_size, 1, 0);
    if (!copy) {
        return false;
    }
    if (rival) {
        gfi_names_remove(&listing->entries, key, key_size);
    }
    memcpy(copy, name, size + 1);
    memcpy(copy + size + 1, key, key_size);
    return gfi_names_add(&listing->entries, host, copy + size + 1, key_size, copy) == GF_OK;
}

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

static uint64_t gfi_file_time(FILETIME time) {
    return ((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) * 100;
}

static uint64_t gfi_wall_time(void) {
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    return gfi_file_time(now);
}

static bool gfi_read_stamp(const char *path, GfiFolderStamp *stamp) {
    GfiWidePath wide;
    WIN32_FILE_ATTRIBUTE_DATA data;
    if (!GetFileAttributesExW(gfi_widen(&wide, path), GetFileExInfoStandard, &data)) {
        return false;
    }
    stamp->identity = gfi_file_time(data.ftCreationTime);
    stamp->changed = gfi_file_time(data.ftLastWriteTime);
    return true;
}

static GfResult gfi_list_folder(GfiListing *listing, const GfiHost *host, const char *path) {
    char text[GFI_MAX_PATH + 2];
    GfiWidePath wide;
    WIN32_FIND_DATAW entry;
    snprintf(text, sizeof text, "%s/*", path);
    HANDLE search = FindFirstFileW(gfi_widen(&wide, text), &entry);
    if (search == INVALID_HANDLE_VALUE) {
        return GF_ERR_NOT_FOUND;
    }
    bool added = true;
    do {
        if (WideCharToMultiByte(CP_UTF8, 0, entry.cFileName, -1, text, GFI_MAX_PATH, NULL, NULL)) {
            added = gfi_listing_add(listing, host, text);
        }
    } while (added && FindNextFileW(search, &entry));
    FindClose(search);
    return added ? GF_OK : GF_ERR_OUT_OF_MEMORY;
}
#else
#include <dirent.h>
#include <sys/stat.h>
#include <time.h>

static uint64_t gfi_wall_time(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * GFI_NANOSECONDS + (uint64_t)now.tv_nsec;
}

/* The time of the last change of status, since tools that unpack files set the other one back. */
static bool gfi_read_stamp(const char *path, GfiFolderStamp *stamp) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return false;
    }
    stamp->identity = (uint64_t)status.st_ino ^ (uint64_t)status.st_dev << 40;
    stamp->changed = (uint64_t)status.st_ctime * GFI_NANOSECONDS;
#ifndef __APPLE__ /* Its name for the member depends on feature macros. */
    stamp->changed += (uint64_t)status.st_ctim.tv_nsec;
#endif
    return true;
}

static GfResult gfi_list_folder(GfiListing *listing, const GfiHost *host, const char *path) {
    DIR *folder = opendir(path);
    if (!folder) {
        return GF_ERR_NOT_FOUND;
    }
    bool added = true;
    for (const struct dirent *entry; added && (entry = readdir(folder)) != NULL;) {
        added = gfi_listing_add(listing, host, entry->d_name);
    }
    closedir(folder);
    return added ? GF_OK : GF_ERR_OUT_OF_MEMORY;
}
#endif

/* File systems keep time in steps: of milliseconds, or if they store no fraction, of 2 seconds. */
static bool gfi_is_settled(GfiFolderStamp stamp) {
    uint64_t step = stamp.changed % GFI_NANOSECONDS ? GFI_NANOSECONDS / 50 : 2 * GFI_NANOSECONDS;
    uint64_t now = gfi_wall_time();
    return (now > stamp.changed ? now - stamp.changed : stamp.changed - now) > step;
}

static void gfi_listing_empty(GfiListing *listing, const GfiHost *host) {
    gfi_names_destroy(&listing->entries, host);
    gfi_arena_destroy(&listing->texts, host);
    listing->texts = (GfiArena){0};
    listing->is_settled = false;
}

static GfiListing *gfi_listing_for(GfiFolders *folders, const char *path) {
    size_t length = strlen(path), size = sizeof(GfiListing) + length;
    GfiListing *listing = gfi_names_find(&folders->listings, path, length);
    if (listing) {
        return listing;
    }
    listing = gfi_alloc(&folders->host, size, _Alignof(GfiListing));
    if (!listing) {
        return NULL;
    }
    *listing = (GfiListing){.size = size};
    const char *key = memcpy(listing + 1, path, length);
    if (gfi_names_add(&folders->listings, &folders->host, key, length, listing) != GF_OK) {
        gfi_free(&folders->host, listing, size);
        return NULL;
    }
    return listing;
}

/* Sets `*entry` to the folder's spelling of `size` bytes of `name`. */
static GfResult gfi_find_entry(GfiFolders *folders, const char *path, const char *name, size_t size,
                               const char **entry) {
    GfiFolderStamp stamp;
    if (size > GFI_MAX_UNFOLDED || !gfi_read_stamp(path, &stamp)) {
        return GF_ERR_NOT_FOUND;
    }
    GfiListing *listing = gfi_listing_for(folders, path);
    if (!listing) {
        return GF_ERR_OUT_OF_MEMORY;
    }
    if (!listing->is_settled || memcmp(&stamp, &listing->stamp, sizeof stamp) != 0) {
        bool is_settled = gfi_is_settled(stamp);
        gfi_listing_empty(listing, &folders->host);
        GfResult result = gfi_list_folder(listing, &folders->host, path);
        if (result != GF_OK) {
            return result;
        }
        listing->stamp = stamp;
        listing->is_settled = is_settled;
    }
    char key[GFI_MAX_FOLDED];
    *entry = gfi_names_find(&listing->entries, key, gfi_fold(key, name, size));
    return *entry ? GF_OK : GF_ERR_NOT_FOUND;
}

/* Replaces the `*size` bytes at `part`, which lies in `path`, and updates `*size`. */
static GfResult gfi_respell_part(GfiFolders *folders, char *path, char *part, size_t *size) {
    char folder[GFI_MAX_PATH] = ".";
    if (part > path) {
        memcpy(folder, path, (size_t)(part - path));
    }
    const char *entry = NULL;
    GfResult result = gfi_find_entry(folders, folder, part, *size, &entry);
    if (result != GF_OK) {
        return result;
    }
    size_t new_size = strlen(entry);
    if (strlen(path) - *size + new_size >= GFI_MAX_PATH) {
        return GF_ERR_NOT_FOUND;
    }
    memmove(part + new_size, part + *size, strlen(part + *size) + 1);
    /* NOLINTNEXTLINE(bugprone-not-null-terminated-result): the rest of the path follows. */
    memcpy(part, entry, new_size);
    *size = new_size;
    return GF_OK;
}

GfResult gfi_folders_respell(GfiFolders *folders, char path[GFI_MAX_PATH]) {
    char *part = path + strlen(path);
    for (bool exists = false; !exists;) { /* Back to the first part that does not exist. */
        while (part > path && part[-1] != '/') {
            part--;
        }
        GfiFolderStamp stamp;
        char first = *part;
        *part = '\0';
        exists = part == path || gfi_read_stamp(path, &stamp);
        *part = first;
        part -= !exists;
    }
    while (*part) {
        size_t size = strcspn(part, "/");
        GfResult result = gfi_respell_part(folders, path, part, &size);
        if (result != GF_OK) {
            return result;
        }
        part += size + strspn(part + size, "/");
    }
    return GF_OK;
}

size_t gfi_folders_bytes(const GfiFolders *folders) {
    size_t bytes = folders->listings.capacity * sizeof(GfiNameEntry);
    for (size_t i = 0; i < folders->listings.capacity; i++) {
        const GfiListing *listing = folders->listings.entries[i].record;
        if (listing) {
            bytes += listing->size + listing->texts.bytes +
                     listing->entries.capacity * sizeof(GfiNameEntry);
        }
    }
    return bytes;
}

void gfi_folders_clear(GfiFolders *folders) {
    for (size_t i = 0; i < folders->listings.capacity; i++) {
        GfiListing *listing = folders->listings.entries[i].record;
        if (listing) {
            gfi_listing_empty(listing, &folders->host);
            gfi_free(&folders->host, listing, listing->size);
        }
    }
    gfi_names_destroy(&folders->listings, &folders->host);
}
