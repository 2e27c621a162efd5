#if !defined(_WIN32) && !defined(_POSIX_C_SOURCE)
#define _POSIX_C_SOURCE 200809L
#endif
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif
#include "gf_file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "gf_text.h"

#ifdef _WIN32
static bool gfi_correct_case(char *path) {
    (void)path;
    return false;
}

static bool gfi_regular_file_size(FILE *file, uint64_t *size) {
    struct _stat64 status = {0};
    bool known = _fstat64(_fileno(file), &status) == 0;
    *size = (uint64_t)status.st_size;
    return known && (status.st_mode & _S_IFMT) == _S_IFREG;
}
#else
#include <dirent.h>

/* Respells `part`, the end of `path`, as an entry of its folder. Of several, the least wins, so
 * that the order of the listing does not matter. */
static bool gfi_correct_last_part(char *path, char *part) {
    char wanted[256], candidate[256];
    size_t length = strlen(part);
    if (length > sizeof wanted) {
        return false;
    }
    gfi_fold_case(wanted, part, length);
    char first = *part;
    *part = '\0';
    DIR *folder = opendir(*path ? path : ".");
    *part = first;
    if (!folder) {
        return false;
    }
    bool found = false;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (strlen(entry->d_name) != length) {
            continue;
        }
        gfi_fold_case(candidate, entry->d_name, length);
        if (memcmp(candidate, wanted, length) == 0 && (!found || strcmp(entry->d_name, part) < 0)) {
            memcpy(part, entry->d_name, length);
            found = true;
        }
    }
    closedir(folder);
    return found;
}

static bool gfi_correct_case(char *path) {
    for (char *part = path; *part; part += strspn(part, "/")) {
        char *end = part + strcspn(part, "/");
        char separator = *end;
        struct stat status;
        *end = '\0';
        bool found = end == part || stat(path, &status) == 0 || gfi_correct_last_part(path, part);
        *end = separator;
        if (!found) {
            return false;
        }
        part = end;
    }
    return true;
}

static bool gfi_regular_file_size(FILE *file, uint64_t *size) {
    struct stat status = {0};
    bool known = fstat(fileno(file), &status) == 0;
    *size = (uint64_t)status.st_size;
    return known && S_ISREG(status.st_mode);
}
#endif

static bool gfi_is_missing(void) {
    return errno == ENOENT || errno == ENOTDIR || errno == EISDIR || errno == ENAMETOOLONG;
}

GfResult gfi_file_open(char *path, FILE **file, uint64_t *size) {
    *file = gfi_fopen(path, "rb");
    if (!*file && gfi_is_missing()) {
        if (!gfi_correct_case(path)) {
            return GF_ERR_NOT_FOUND;
        }
        *file = gfi_fopen(path, "rb");
    }
    if (!*file) {
        return gfi_is_missing() ? GF_ERR_NOT_FOUND : GF_ERR_IO;
    }
    if (!gfi_regular_file_size(*file, size)) {
        fclose(*file);
        return GF_ERR_NOT_FOUND;
    }
    setvbuf(*file, NULL, _IONBF, 0);
    return GF_OK;
}
