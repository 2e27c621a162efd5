/* gf_cycles.h: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
/* Internal: keeps reloads from tying assets into a cycle, which nothing would ever free. */
#ifndef GF_CYCLES_H
#define GF_CYCLES_H

#include "gf_asset.h"

GFI_BEGIN_C

/* Forgets what earlier searches have found. Call it before a reload, or a reload of all. */
void gfi_cycles_reset(GfiStore *store);

/* Call it as each asset starts to reload. */
void gfi_cycles_note_reload(GfiStore *store, const GfiAsset *asset);

/* Whether `start` is, or refers to, an asset that is being read. */
bool gfi_reaches_loading(const GfiStore *store, GfiAsset *start);

GFI_END_C

#endif
