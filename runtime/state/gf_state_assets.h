/* Internal: joins a state that has assets to the content manager. */
#ifndef GF_STATE_ASSETS_H
#define GF_STATE_ASSETS_H

#include "gf_builtins.h"
#include "gf_content.h"
#include "gf_saved_assets.h"

GFI_BEGIN_C

extern const GfiAssetCalls gfi_asset_calls;

GFI_END_C

#endif
