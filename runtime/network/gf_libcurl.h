/* Internal: hands out gf_curl.h's table from a source of its own, so that libcurl's headers, and
 * the system's that they bring, never meet the game's types. */
#ifndef GF_LIBCURL_H
#define GF_LIBCURL_H

#include "gf_network.h"

GFI_BEGIN_C

const GfiHttp *gfi_libcurl(void);

GFI_END_C

#endif
