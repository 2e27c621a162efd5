#include "gf_state_assets.h"

static GfString gfi_saved_asset_name(const GfiCbor *name) {
    return (GfString){(const char *)name->data, (size_t)name->value};
}

static bool gfi_hold_saved_asset(GfContent *content, GfiSavedAsset *asset, const GfiShape *shape,
                                 GfiTrail *trail) {
    if (!content) {
        return gfi_trail_fail(trail, GF_ERR_INVALID_ARGUMENT,
                              "it is the asset '%.*s', but the state's config has no content",
                              GFI_SHOWN(asset->name));
    }
    GfAny root;
    GfiPin *hold =
        gfi_content_hold(content, gfi_saved_asset_name(asset->name), *shape->asset_type, &root);
    if (!hold) {
        const GfError *error = gf_content_error(content);
        return gfi_trail_fail(trail, error->code, "%s", error->message);
    }
    if (asset->hold) { /* From a field of another type. */
        gfi_content_settle(content, asset->hold, false);
    }
    asset->hold = hold;
    asset->root = root.value_;
    asset->shape = shape;
    return true;
}

const GfiAssetCalls gfi_asset_calls = {
    .name_of = gf_content_name,
    .hold = gfi_hold_saved_asset,
    .survey = gfi_content_survey,
    .was_kept = gfi_content_was_kept,
    .settle = gfi_content_settle,
};
