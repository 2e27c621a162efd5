/* Internal: a `stable` or `compact` pool in a state. */
#ifndef GF_POOL_MEMBER_H
#define GF_POOL_MEMBER_H

#include "gf_slab_state.h"

GFI_BEGIN_C

extern const GfiMemberKind gfi_pool_member;

GFI_END_C

#endif
