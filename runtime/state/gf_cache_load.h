/* Internal: a cache from a save. These are the calls of the same names in GfiMemberKind. */
#ifndef GF_CACHE_LOAD_H
#define GF_CACHE_LOAD_H

#include "gf_cache_slots.h"

GFI_BEGIN_C

bool gfi_cache_load(void *aside, const void *core, const GfiMember *member, GfiDecoder *decoder,
                    const GfiCbor *saved);
void gfi_cache_discard_loaded(void *aside, const GfiMember *member);
void gfi_cache_adopt(void *core, void *aside, const GfiMember *member);

GFI_END_C

#endif
