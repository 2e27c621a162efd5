/* Internal: a cache in a state. */
#ifndef GF_CACHE_MEMBER_H
#define GF_CACHE_MEMBER_H

#include "gf_cache_slots.h"

GFI_BEGIN_C

/* Its `details` are a GfiCacheDetails, or NULL if the type has no `keep` field. */
extern const GfiMemberKind gfi_cache_member;

GFI_END_C

#endif
