#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE /* For flock. */
#endif
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif
#include "gf_partial.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#include "gf_path.h"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <direct.h>
#include <io.h>
#include <share.h>
#include <windows.h>
#ifdef _MSC_VER
#pragma comment(lib, "advapi32")
#endif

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
                  _O_RDWR | _O_CREAT | _O_APPEND | _O_BINARY | _O_NOINHERIT, _SH_DENYWR,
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

static ptrdiff_t gfi_read_some(const GfiPartial *file, uint64_t offset, char *data, size_t size) {
    return _lseeki64(file->descriptor, (int64_t)offset, SEEK_SET) < 0
               ? -1
               : _read(file->descriptor, data, (unsigned)size);
}

/* Until it replaces the destination, the file has the access rights that its folder gives. */
void gfi_partial_guard(const GfiPartial *file, const char *destination) {
    (void)file, (void)destination;
}

bool gfi_partial_flush(const GfiPartial *file) {
    return _commit(file->descriptor) == 0;
}

static void gfi_copy_access_list(const wchar_t *from, const wchar_t *to) {
    DWORD list[1024], size;
    if (GetFileSecurityW(from, DACL_SECURITY_INFORMATION, list, sizeof list, &size)) {
        SetFileSecurityW(to, DACL_SECURITY_INFORMATION, list);
    }
}

/* Windows does not rename an open file, nor replace a read-only one. */
bool gfi_partial_replace(GfiPartial *file, const char *path, const char *destination) {
    GfiWidePath wide_path, wide_destination;
    const wchar_t *from = gfi_widen(&wide_path, path);
    const wchar_t *to = gfi_widen(&wide_destination, destination);
    DWORD attributes = GetFileAttributesW(to);
    bool exists = attributes != INVALID_FILE_ATTRIBUTES && !(attributes & FILE_ATTRIBUTE_DIRECTORY);
    _close(file->descriptor);
    file->is_open = false;
    if (exists) {
        gfi_copy_access_list(to, from);
        SetFileAttributesW(to, attributes & ~(DWORD)FILE_ATTRIBUTE_READONLY);
    }
    bool moved = MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
    if (exists) {
        SetFileAttributesW(to, attributes);
    }
    errno = EACCES;
    return moved;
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
#ifdef __linux__
#include <sys/xattr.h>
#endif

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
    file->descriptor = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, 0666);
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

/* The name changes while the lock is held, here and in gfi_partial_replace. */
static void gfi_close_file(const GfiPartial *file, const char *path_to_delete) {
    if (path_to_delete) {
        gfi_delete_file(path_to_delete);
    }
    close(file->descriptor);
}

static ptrdiff_t gfi_read_some(const GfiPartial *file, uint64_t offset, char *data, size_t size) {
    return pread(file->descriptor, data, size, (off_t)offset);
}

static void gfi_copy_access_list(const char *from, int to) {
#ifdef __linux__
    static const char name[] = "system.posix_acl_access";
    char list[4096];
    ptrdiff_t size = getxattr(from, name, list, sizeof list);
    if (size > 0) {
        fsetxattr(to, name, list, (size_t)size, 0);
    } else {
        fremovexattr(to, name); /* The folder may have given it one. */
    }
#else
    (void)from, (void)to;
#endif
}

/* Copies as much as this user and this file system allow; FAT, for one, stores none of it. */
static void gfi_copy_permissions(const char *from, int to, mode_t added) {
    struct stat old;
    if (stat(from, &old) != 0 || !S_ISREG(old.st_mode)) {
        return;
    }
    mode_t mode = (old.st_mode & 07777) | added;
    if (fchown(to, (uid_t)-1, old.st_gid) != 0) {
        mode &= ~(mode_t)S_ISGID;
    }
    if (fchown(to, old.st_uid, (gid_t)-1) != 0) {
        mode &= ~(mode_t)S_ISUID;
    }
    gfi_copy_access_list(from, to);
    fchmod(to, added ? mode & 0666 : mode); /* Nobody is to run an unfinished file. */
}

void gfi_partial_guard(const GfiPartial *file, const char *destination) {
    gfi_copy_permissions(destination, file->descriptor, S_IRUSR | S_IWUSR);
}

bool gfi_partial_flush(const GfiPartial *file) {
    return fsync(file->descriptor) == 0;
}

/* A rename is on the disk only once its folder is. Not every file system can flush one. */
static void gfi_flush_folder_of(const char *path) {
    char folder[GFI_MAX_PATH];
    const char *slash = strrchr(path, '/');
    snprintf(folder, sizeof folder, "%.*s.", slash ? (int)(slash - path) + 1 : 0, path);
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor >= 0) {
        fsync(descriptor);
        close(descriptor);
    }
}

bool gfi_partial_replace(GfiPartial *file, const char *path, const char *destination) {
    gfi_copy_permissions(destination, file->descriptor, 0);
    if (rename(path, destination) != 0) {
        int cause = errno;
        gfi_partial_guard(file, destination); /* So that it can be opened again. */
        errno = cause;
        return false;
    }
    gfi_close_file(file, NULL);
    file->is_open = false;
    gfi_flush_folder_of(destination);
    return true;
}
#endif

bool gfi_partial_commit(GfiPartial *file, const char *path, const char *destination) {
    return gfi_partial_flush(file) && gfi_partial_replace(file, path, destination);
}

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

bool gfi_partial_read(const GfiPartial *file, uint64_t offset, char *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ptrdiff_t count = gfi_read_some(file, offset + done, data + done, size - done);
        if (count > 0) {
            done += (size_t)count;
        } else if (count == 0) {
            errno = EIO;
            return false;
        } else if (errno != EINTR) {
            return false;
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
