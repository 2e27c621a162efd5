/* gf_core.c: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
#if defined(__INCLUDE_LEVEL__) && __INCLUDE_LEVEL__ && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE /* For a unity build that starts with this file. */
#define _FILE_OFFSET_BITS 64
#endif
#include "gf_core.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#ifdef _WIN32
#include <malloc.h>
#endif

#define GFI_NAME_OF(code) \
    case code:            \
        return #code

const char *gf_result_name(GfResult result) {
    switch (result) {
        GFI_NAME_OF(GF_OK);
        GFI_NAME_OF(GF_ERR_OUT_OF_MEMORY);
        GFI_NAME_OF(GF_ERR_INVALID_ARGUMENT);
        GFI_NAME_OF(GF_ERR_LIMIT);
        GFI_NAME_OF(GF_ERR_DOUBLE_RELEASE);
        GFI_NAME_OF(GF_ERR_FOREIGN);
        GFI_NAME_OF(GF_ERR_STALE);
        GFI_NAME_OF(GF_ERR_BUSY);
        GFI_NAME_OF(GF_ERR_EXISTS);
        GFI_NAME_OF(GF_ERR_NOT_FOUND);
        GFI_NAME_OF(GF_ERR_HOOK);
        GFI_NAME_OF(GF_ERR_WRONG_TYPE);
        GFI_NAME_OF(GF_ERR_NULL_ASSET);
        GFI_NAME_OF(GF_ERR_CORRUPT);
        GFI_NAME_OF(GF_ERR_UNKNOWN_READER);
        GFI_NAME_OF(GF_ERR_UNSUPPORTED);
        GFI_NAME_OF(GF_ERR_BAD_NAME);
        GFI_NAME_OF(GF_ERR_CYCLE);
        GFI_NAME_OF(GF_ERR_IO);
        GFI_NAME_OF(GF_ERR_NETWORK);
        GFI_NAME_OF(GF_ERR_HTTP);
        GFI_NAME_OF(GF_ERR_TIMEOUT);
    }
    return "(not a GfResult)";
}

static void *gfi_heap_alloc(void *user, size_t size, size_t align) {
    (void)user;
#ifdef _WIN32
    return _aligned_malloc(size, align);
#else
    if (align <= _Alignof(max_align_t)) {
        return malloc(size);
    }
    size_t whole_multiple = (size + align - 1) & ~(align - 1);
    return aligned_alloc(align, whole_multiple);
#endif
}

static void gfi_heap_free(void *user, void *block, size_t size) {
    (void)user;
    (void)size;
#ifdef _WIN32
    _aligned_free(block);
#else
    free(block);
#endif
}

GfAllocator gf_default_allocator(void) {
    return (GfAllocator){gfi_heap_alloc, gfi_heap_free, NULL};
}

void *gfi_alloc(const GfiHost *host, size_t size, size_t align) {
    if (size > PTRDIFF_MAX) {
        return NULL;
    }
    if (host->allocator.alloc) {
        return host->allocator.alloc(host->allocator.user, size, align);
    }
    return gfi_heap_alloc(NULL, size, align);
}

void *gfi_alloc_array(const GfiHost *host, size_t count, size_t size, size_t align) {
    return count > SIZE_MAX / size ? NULL : gfi_alloc(host, count * size, align);
}

void gfi_free(const GfiHost *host, void *block, size_t size) {
    if (!host->allocator.alloc) {
        gfi_heap_free(NULL, block, size);
    } else if (block && host->allocator.free) {
        host->allocator.free(host->allocator.user, block, size);
    }
}

GfResult gfi_report(const GfiHost *host, GfResult code, const char *format, ...) {
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (host->report) {
        host->report(host->context, code, message);
    } else {
        fprintf(stderr, "gfgen: %s: %s\n", gf_result_name(code), message);
    }
    return code;
}

GfResult gfi_fail(GfError *error, GfResult code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->code = code;
    return code;
}
