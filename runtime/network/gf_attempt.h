/* Internal: when one exchange leads to another, by a redirect or by a retry. */
#ifndef GF_ATTEMPT_H
#define GF_ATTEMPT_H

#include "gf_http.h"

GFI_BEGIN_C

/* Goes back to the game's URL, and forgets the last attempt's failure. */
void gfi_attempt_reset(GfiTransfer *transfer);

/* Moves the route on after a redirect, or fails the transfer. */
void gfi_attempt_follow(GfiTransfer *transfer, const GfiHttp *http);

/* After a failure: the seconds to wait before a retry, or less than 0 for no retry. */
double gfi_attempt_delay(GfiTransfer *transfer, const GfiHttp *http);

GFI_END_C

#endif
