/* Internal: a task pool in a save. These are the calls of the same names in GfiMemberKind. */
#ifndef GF_TASKS_SAVE_H
#define GF_TASKS_SAVE_H

#include "gf_member.h"

GFI_BEGIN_C

bool gfi_tasks_save(const void *core, const GfiMember *member, GfiEncoder *encoder);
bool gfi_tasks_check_types(const GfiMember *member, GfiDecoder *decoder, const GfiCbor *saved);
bool gfi_tasks_load(void *aside, const void *core, const GfiMember *member, GfiDecoder *decoder,
                    const GfiCbor *saved);

GFI_END_C

#endif
