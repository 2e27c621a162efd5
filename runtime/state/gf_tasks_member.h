/* Internal: a task pool as a member of a state. Its `details` are a GfiTasksDetails. */
#ifndef GF_TASKS_MEMBER_H
#define GF_TASKS_MEMBER_H

#include "gf_member.h"
#include "gf_tasks_view.h"

GFI_BEGIN_C

extern const GfiMemberKind gfi_tasks_member;

GFI_END_C

#endif
