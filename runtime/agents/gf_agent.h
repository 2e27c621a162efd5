/* Internal: what the three stock agents share. */
#ifndef GF_AGENT_H
#define GF_AGENT_H

#include "gf_tasks.h"

GFI_BEGIN_C

/* A task has at most one event a tick, so no hook can follow one that removed the task. */
typedef enum GfiEvent {
    GFI_EVENT_NONE,
    GFI_EVENT_PROGRESS,
    GFI_EVENT_SUCCESS,
    GFI_EVENT_FAILURE
} GfiEvent;

/* Whether a hook has removed the task that is being started or updated. */
GFI_INLINE bool gfi_agent_lost_task(const GfiTasks *tasks) {
    return !tasks->current;
}

/* A clock that never goes back. */
double gfi_seconds(void);

/* Copies `text` with its NUL to `*cursor`, moves that past it, and returns the copy. */
char *gfi_put_text(char **cursor, const char *text);

GFI_END_C

#endif
