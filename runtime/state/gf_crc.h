/* Internal: the CRC-32 of zlib, PNG and Ethernet. */
#ifndef GF_CRC_H
#define GF_CRC_H

#include "gf_core.h"

GFI_BEGIN_C

/* Uses the processor's carry-less multiplication where there is one. */
uint32_t gfi_crc32(const uint8_t *data, size_t size);

/* The same number, in plain C. */
uint32_t gfi_crc32_portable(const uint8_t *data, size_t size);

GFI_END_C

#endif
