#include "gf_save.h"

#include "gf_crc.h"

static void gfi_put_enum(GfiCborWriter *out, const GfiShape *shape) {
    size_t count = 0;
    for (size_t i = 0; i < shape->count; i++) {
        count += !shape->constants[i].is_alias;
    }
    gfi_put_map(out, shape->name, count);
    for (size_t i = 0; i < shape->count; i++) {
        const GfiShapeConstant *constant = &shape->constants[i];
        if (!constant->is_alias) {
            bool is_negative = gfi_constant_is_negative(shape, constant);
            gfi_put_key(out, constant->name);
            gfi_put_head(out, is_negative ? GFI_CBOR_NEGATIVE : GFI_CBOR_UNSIGNED,
                         is_negative ? ~constant->bits : constant->bits);
        }
    }
}

static bool gfi_put_state_fields(GfiEncoder *encoder, const void *world, const GfiStateType *type) {
    size_t count = type->shape->count;
    for (size_t i = 0; i < type->member_count; i++) {
        count += type->members[i].shape != NULL;
    }
    gfi_put_map(&encoder->out, "fields", count);
    GfiRows row = gfi_one_row(world);
    bool ok = gfi_encode_fields(encoder, type->shape, &row);
    for (size_t i = 0; ok && i < type->member_count; i++) {
        const GfiMember *member = &type->members[i];
        if (member->shape) {
            gfi_trail_enter(&encoder->trail, member->name);
            ok = member->kind->save(gfi_member_in(world, member), member, encoder);
            gfi_trail_leave(&encoder->trail, ok);
        }
    }
    return ok;
}

static bool gfi_put_state(GfiEncoder *encoder, const void *world, const GfiStateType *type) {
    GfiCborWriter *out = &encoder->out;
    gfi_put_head(out, GFI_CBOR_MAP, 8);
    gfi_put_word(out, "gfgen", "save");
    gfi_put_uint(out, "format", GFI_SAVE_FORMAT);
    gfi_put_word(out, "state", type->shape->name);
    gfi_put_uint(out, "version", type->version);
    gfi_put_map(out, "enums", type->enum_count);
    for (size_t i = 0; i < type->enum_count; i++) {
        gfi_put_enum(out, type->enums[i]);
    }
    if (!gfi_put_state_fields(encoder, world, type)) {
        return false;
    }
    gfi_put_key(out, "assets");
    gfi_put_head(out, GFI_CBOR_ARRAY, encoder->assets.count);
    for (size_t i = 0; i < encoder->assets.count; i++) {
        gfi_put_name(out, encoder->assets.each[i].name);
    }
    gfi_put_uint(out, "crc32", UINT32_MAX); /* It takes all four bytes, whatever the CRC is. */
    return true;
}

static bool gfi_measure_save(GfiEncoder *encoder, const void *world, const GfiStateType *type) {
    return gfi_put_state(encoder, world, type) &&
           (encoder->out.items <= GFI_MAX_CBOR_ITEMS ||
            gfi_trail_fail(&encoder->trail, GF_ERR_LIMIT, "it needs more than %d CBOR items",
                           GFI_MAX_CBOR_ITEMS));
}

static bool gfi_make_save_room(GfiEncoder *encoder, GfSave *save) {
    uint64_t size = encoder->out.size;
    if (size <= save->room_) {
        return true;
    }
    uint64_t room = save->data ? size + size / 2 : size;
    uint8_t *data = room == (size_t)room ? gfi_alloc(encoder->host, (size_t)room, 16) : NULL;
    if (!data) {
        return gfi_trail_fail(&encoder->trail, GF_ERR_OUT_OF_MEMORY, "out of memory");
    }
    gf_save_destroy(save);
    *save = (GfSave){data, 0, (size_t)room, encoder->host->allocator};
    return true;
}

GfResult gfi_state_save(const void *world, const GfiStateType *type, GfSave *save, GfError *error) {
    const GfiState *state = gfi_state_core(world, type);
    GfResult result = gfi_state_check(world, type, "save", GFI_MEMBER_IDLE, error);
    if (result != GF_OK) {
        return result;
    }
    GfiEncoder encoder = {
        .host = &state->host, .content = state->content, .asset_calls = type->asset_calls};
    gfi_trail_begin(&encoder.trail, "save", type->shape->name, error);
    if (gfi_measure_save(&encoder, world, type) && gfi_make_save_room(&encoder, save)) {
        encoder.out = (GfiCborWriter){.data = save->data};
        gfi_put_state(&encoder, world, type);
        save->size = (size_t)encoder.out.size;
        uint32_t crc = gfi_crc32(save->data, save->size - GFI_SAVE_CRC_BYTES);
        for (size_t i = 1; i <= GFI_SAVE_CRC_BYTES; i++, crc >>= 8) {
            save->data[save->size - i] = (uint8_t)crc;
        }
    }
    gfi_asset_list_destroy(&encoder.assets, &state->host);
    return encoder.trail.result;
}
