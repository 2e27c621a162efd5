/* Folders with UTF-8 names, on every platform. Each call returns whether it worked. */
#ifndef TEST_FOLDERS_H
#define TEST_FOLDERS_H

#include <stdbool.h>

/* Also true if a failed run left the folder behind. */
bool test_make_folder(const char *path);

/* Removes a file or an empty folder. */
bool test_remove(const char *path);

#endif
