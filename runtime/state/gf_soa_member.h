/* Internal: an `soa` pool in a state. */
#ifndef GF_SOA_MEMBER_H
#define GF_SOA_MEMBER_H

#include "gf_slots.h"
#include "gf_soa.h"

GFI_BEGIN_C

/* Its `details` are an array of size_t: the offset in the type of each column's field. */
extern const GfiMemberKind gfi_soa_member;

GFI_END_C

#endif
