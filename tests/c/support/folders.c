#include "folders.h"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

static bool widen(const char *path, wchar_t *wide) {
    return MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, MAX_PATH) > 0;
}

bool test_make_folder(const char *path) {
    wchar_t wide[MAX_PATH];
    return widen(path, wide) &&
           (CreateDirectoryW(wide, NULL) || GetLastError() == ERROR_ALREADY_EXISTS);
}

bool test_remove(const char *path) {
    wchar_t wide[MAX_PATH];
    return widen(path, wide) && (DeleteFileW(wide) || RemoveDirectoryW(wide));
}
#else
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

bool test_make_folder(const char *path) {
    return mkdir(path, 0700) == 0 || errno == EEXIST;
}

bool test_remove(const char *path) {
    return remove(path) == 0;
}
#endif
