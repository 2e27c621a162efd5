/* Internal: what the source of every stock asset needs. */
#ifndef GF_STOCK_H
#define GF_STOCK_H

#include "gf_content.h"
#include "gf_reader.h"

/* Defines a stock asset's GfiType, and its public `_load`, `_need` and `_from_any`. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `Type` is a type. */
#define GFI_DEFINE_STOCK(Type, stem, space, dotnet_name)           \
    const GfiType gfi_type_##stem = {                              \
        .name = #Type,                                             \
        .readers = GFI_XNA_READER dotnet_name "Reader",            \
        .dotnet = GFI_XNA space "." dotnet_name,                   \
        .kind = GF_ANY_OBJECT,                                     \
        .storage = GFI_POINTER,                                    \
        .stock = true,                                             \
        .size = sizeof(Type),                                      \
        .align = _Alignof(Type),                                   \
        .read = gfi_read_##stem,                                   \
    };                                                             \
    Type *gf_##stem##_load(GfContent *content, const char *name) { \
        return gfi_content_load(content, name, &gfi_type_##stem);  \
    }                                                              \
    Type *gf_##stem##_need(GfContent *content, const char *name) { \
        return gfi_content_need(content, name, &gfi_type_##stem);  \
    }                                                              \
    Type *gf_##stem##_from_any(GfAny any) {                        \
        return gfi_any_as(any, &gfi_type_##stem);                  \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
