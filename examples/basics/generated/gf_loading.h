/* gf_loading.h: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
/* Internal: bringing an asset into a manager: parsing it, supplying what it refers to, running its
 * hooks, and reloading it. These calls leave their failures in the manager's error. */
#ifndef GF_LOADING_H
#define GF_LOADING_H

#include "gf_store.h"
#include "gf_wait.h"

GFI_BEGIN_C

/* What is to be loaded, and by whom. */
typedef struct GfiRequest {
    const GfiAssetName *name;
    const GfiType *wanted;           /* NULL for any type. */
    const struct GfiRequest *parent; /* The file that refers to it. */
    size_t depth;                    /* Of the object that refers to it. */
    size_t file_depth;               /* How many parents it has. */
    GfiScene *scene;                 /* For the pins that its hooks make. */
} GfiRequest;

/* An asset that is being read, or whose load hooks are running. */
typedef struct GfiVisit {
    GfiStore *store;
    GfiAsset *asset;
    const GfiRequest *request;
    GfiWait *wait;
    GfError *refusal; /* Where gf_content_fail writes, while a load hook runs. */
} GfiVisit;

GfiRequest gfi_request_within(const GfiRequest *parent, const GfiAssetName *name,
                              const GfiType *wanted, size_t depth);

/* Returns the asset with a hold on it, or NULL. It reads whatever is not cached. */
GfiAsset *gfi_load_hold(GfiStore *store, const GfiRequest *request);

/* The same in two steps, for an asset that is not cached. The first says whether it may load. */
GfResult gfi_load_check(GfiStore *store, const GfiRequest *request);

/* With a `wait`, no other file is read: NULL with `wait->needs` set asks for another call, with the
 * same payload. The caller frees the payload; an asset that needs its bytes has taken them. */
GfiAsset *gfi_load_parse(GfiStore *store, const GfiRequest *request, GfiPayload *payload,
                         GfiWait *wait);

/* Reloads an asset and its variants. */
GfResult gfi_load_again(GfiStore *store, GfiAsset *asset);

/* Goes on past failures, and returns the first. */
GfResult gfi_load_all_again(GfiStore *store);

GFI_END_C

#endif
