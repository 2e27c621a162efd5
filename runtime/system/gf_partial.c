#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE /* For flock. */
#endif
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif
#include "gf_partial.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "gf_path.h"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <direct.h>
#include <io.h>
#include <share.h>
#include <windows.h>

static bool gfi_is_separator(char letter) {
    return letter == '/' || letter == '\\';
}

static void gfi_make_folder(const char *path) {
    GfiWidePath wide;
    _wmkdir(gfi_widen(&wide, path));
}

void gfi_delete_file(const char *path) {
    GfiWidePath wide;
    _wremove(gfi_widen(&wide, path));
}

static bool gfi_open_alone(GfiPartial *file, const char *path) {
    GfiWidePath wide;
    if (_wsopen_s(&file->descriptor, gfi_widen(&wide, path),
                  _O_WRONLY | _O_CREAT | _O_APPEND | _O_BINARY | _O_NOINHERIT, _SH_DENYWR,
                  _S_IREAD | _S_IWRITE) != 0) {
        errno = errno == EACCES && _doserrno == ERROR_SHARING_VIOLATION ? EBUSY : errno;
        return false;
    }
    file->size = (uint64_t)_filelengthi64(file->descriptor);
    return true;
}

static ptrdiff_t gfi_write_some(const GfiPartial *file, const char *data, size_t size) {
    return _write(file->descriptor, data, (unsigned)size);
}

static bool gfi_cut_to_nothing(const GfiPartial *file) {
    return _chsize_s(file->descriptor, 0) == 0;
}

/* Windows neither renames nor deletes an open file. */
bool gfi_partial_commit(GfiPartial *file, const char *path, const char *destination) {
    GfiWidePath from, to;
    if (_commit(file->descriptor) != 0) {
        return false;
    }
    _close(file->descriptor);
    file->is_open = false;
    errno = EACCES;
    return MoveFileExW(gfi_widen(&from, path), gfi_widen(&to, destination),
                       MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
}

static void gfi_close_file(const GfiPartial *file, const char *path_to_delete) {
    _close(file->descriptor);
    if (path_to_delete) {
        gfi_delete_file(path_to_delete);
    }
}
#else
#include <sys/file.h>
#include <unistd.h>

static bool gfi_is_separator(char letter) {
    return letter == '/';
}

static void gfi_make_folder(const char *path) {
    mkdir(path, 0777);
}

void gfi_delete_file(const char *path) {
    unlink(path);
}

static bool gfi_open_alone(GfiPartial *file, const char *path) {
    struct stat opened, named;
    file->descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (file->descriptor < 0) {
        return false;
    }
    bool taken = flock(file->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    /* The last owner may have renamed it since the open, and then this is the destination. */
    if (taken || fstat(file->descriptor, &opened) != 0 || stat(path, &named) != 0 ||
        opened.st_ino != named.st_ino) {
        close(file->descriptor);
        errno = EBUSY;
        return false;
    }
    file->size = (uint64_t)opened.st_size;
    return true;
}

static ptrdiff_t gfi_write_some(const GfiPartial *file, const char *data, size_t size) {
    return write(file->descriptor, data, size);
}

static bool gfi_cut_to_nothing(const GfiPartial *file) {
    return ftruncate(file->descriptor, 0) == 0;
}

/* The name changes while the lock is held, here and in gfi_partial_commit. */
static void gfi_close_file(const GfiPartial *file, const char *path_to_delete) {
    if (path_to_delete) {
        gfi_delete_file(path_to_delete);
    }
    close(file->descriptor);
}

bool gfi_partial_commit(GfiPartial *file, const char *path, const char *destination) {
    if (fsync(file->descriptor) != 0 || rename(path, destination) != 0) {
        return false;
    }
    gfi_close_file(file, NULL);
    file->is_open = false;
    return true;
}
#endif

static void gfi_make_folders(char *path) {
    for (char *at = path + 1; *at; at++) {
        char letter = *at;
        if (gfi_is_separator(letter)) {
            *at = '\0';
            gfi_make_folder(path);
            *at = letter;
        }
    }
}

bool gfi_partial_open(GfiPartial *file, char *path) {
    file->is_open = gfi_open_alone(file, path);
    if (!file->is_open && errno == ENOENT) {
        gfi_make_folders(path);
        file->is_open = gfi_open_alone(file, path);
    }
    return file->is_open;
}

bool gfi_partial_write(GfiPartial *file, const char *data, size_t size) {
    while (size > 0) {
        ptrdiff_t written = gfi_write_some(file, data, size);
        if (written < 0 && errno != EINTR) {
            return false;
        }
        if (written > 0) {
            data += written;
            size -= (size_t)written;
            file->size += (uint64_t)written;
        }
    }
    return true;
}

bool gfi_partial_empty(GfiPartial *file) {
    bool emptied = file->size == 0 || gfi_cut_to_nothing(file);
    file->size = emptied ? 0 : file->size;
    return emptied;
}

void gfi_partial_close(GfiPartial *file, const char *path) {
    if (file->is_open) {
        gfi_close_file(file, file->size == 0 ? path : NULL);
        file->is_open = false;
    }
}
