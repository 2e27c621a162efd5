#include "gf_save_file.h"

#include <errno.h>

#include "gf_load.h"
#include "gf_partial.h"
#include "gf_path.h"
#include "gf_save.h"

#define GFI_UNFINISHED_SAVE ".saving"

static bool gfi_check_save_path(GfiTrail *trail, const char *path) {
    size_t most = GFI_MAX_PATH - sizeof GFI_UNFINISHED_SAVE;
    return (path && *path && strlen(path) <= most) ||
           gfi_trail_fail(trail, GF_ERR_INVALID_ARGUMENT, "the path must have 1 to %zu bytes",
                          most);
}

static void gfi_write_save_file(GfiTrail *trail, const GfSave *save, const char *path) {
    char unfinished[GFI_MAX_PATH];
    snprintf(unfinished, sizeof unfinished, "%s" GFI_UNFINISHED_SAVE, path);
    GfiPartial file = {0};
    bool is_ours = gfi_partial_open(&file, unfinished);
    if (is_ours) {
        gfi_partial_guard(&file, path);
    }
    bool is_saved = is_ours && gfi_partial_empty(&file) &&
                    gfi_partial_write(&file, (const char *)save->data, save->size) &&
                    gfi_partial_commit(&file, unfinished, path);
    if (!is_saved) {
        gfi_trail_fail(trail, GF_ERR_IO, "'%.400s' cannot be written: %s", path, strerror(errno));
    }
    if (is_ours && !is_saved) {
        gfi_partial_close(&file, unfinished);
        gfi_delete_file(unfinished);
    }
}

GfResult gfi_state_save_file(const void *world, const GfiStateType *type, const char *path,
                             GfError *error) {
    GfiTrail trail;
    GfSave save = {0};
    gfi_trail_begin(&trail, "save", type->shape->name, error);
    if (gfi_check_save_path(&trail, path)) {
        trail.result = gfi_state_save(world, type, &save, error);
    }
    if (trail.result == GF_OK) {
        gfi_write_save_file(&trail, &save, path);
    }
    gf_save_destroy(&save);
    return trail.result;
}

/* Reading a byte first finds out a folder, which has a size too. */
static long gfi_save_file_size(FILE *file) {
    if ((fgetc(file) == EOF && ferror(file)) || fseek(file, 0, SEEK_END) != 0) {
        return -1;
    }
    long size = ftell(file);
    return fseek(file, 0, SEEK_SET) == 0 ? size : -1;
}

/* After a failure too, the caller destroys `save`. */
static bool gfi_read_save_file(GfiOpened *opened, const char *path, GfSave *save) {
    GfiTrail *trail = &opened->decoder.trail;
    if (!gfi_check_save_path(trail, path)) {
        return false;
    }
    FILE *file = gfi_fopen(path, "rb");
    long size = file ? gfi_save_file_size(file) : -1;
    if (size > 0) {
        *save = (GfSave){.room_ = (size_t)size, .allocator_ = opened->host.allocator};
        save->data = gfi_alloc(&opened->limited, save->room_, 16);
        if (save->data) {
            save->size = fread(save->data, 1, save->room_, file);
        } else {
            gfi_decode_no_memory(&opened->decoder);
        }
    }
    if (size < 0 || ferror(file)) {
        gfi_trail_fail(trail, errno == ENOENT || errno == ENOTDIR ? GF_ERR_NOT_FOUND : GF_ERR_IO,
                       "'%.400s' cannot be read: %s", path, strerror(errno));
    }
    if (file) {
        fclose(file);
    }
    return trail->result == GF_OK;
}

GfResult gfi_state_load_file(void *world, const GfiStateType *type, const char *path,
                             GfError *error) {
    GfResult result = gfi_state_check(world, type, "load", GFI_MEMBER_IDLE, error);
    if (result != GF_OK) {
        return result;
    }
    GfiOpened opened;
    GfSave save = {0};
    gfi_opened_begin(&opened, type, gfi_state_core(world, type), error);
    if (gfi_read_save_file(&opened, path, &save)) {
        gfi_load_opened(&opened, world, save.data, save.size);
    }
    gf_save_destroy(&save);
    return gfi_load_end(&opened, world);
}

GfResult gfi_state_peek_file(void *world, const GfiStateType *type, const char *path,
                             GfError *error) {
    GfiOpened opened;
    GfSave save = {0};
    gfi_opened_begin(&opened, type, NULL, error);
    if (gfi_read_save_file(&opened, path, &save)) {
        gfi_peek_opened(&opened, world, save.data, save.size);
    }
    gf_save_destroy(&save);
    return gfi_opened_end(&opened);
}
