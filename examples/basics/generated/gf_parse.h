/* gf_parse.h: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
/* Internal: a whole payload, from its list of readers to its last shared resource. */
#ifndef GF_PARSE_H
#define GF_PARSE_H

#include "gf_reader_state.h"

GFI_BEGIN_C

/* Reads the objects, and runs no hook. `parse->arena` must start empty. After a failure, a wait or
 * a trial, the payload is as it was. */
GfResult gfi_parse(GfiParse *parse);

/* Reads only the readers. It needs no arenas and no `supply`. */
GfResult gfi_inspect(GfiParse *parse, void (*visit)(const GfXnbInfo *info, void *user), void *user);

GFI_END_C

#endif
