/* Internal: a cache in a snapshot. These are the calls of the same names in GfiMemberKind.
 *
 * Where objects own something, through hooks or `keep` fields, a restore compares births to tell
 * which objects still exist, which were made since, and which were destroyed since. */
#ifndef GF_CACHE_SNAPSHOT_H
#define GF_CACHE_SNAPSHOT_H

#include "gf_cache_slots.h"

GFI_BEGIN_C

void gfi_cache_snapshot(const void *core, const GfiMember *member, GfiTape *tape);
size_t gfi_cache_snapshot_bound(const void *core);
void gfi_cache_before_restore(void *core, const GfiMember *member, GfiTape tape);
void gfi_cache_restore(void *core, const GfiMember *member, GfiTape tape);
GfResult gfi_cache_after_restore(void *core, const GfiMember *member, GfiTape tape);

GFI_END_C

#endif
