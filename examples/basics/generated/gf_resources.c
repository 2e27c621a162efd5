/* gf_resources.c: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
#if defined(__INCLUDE_LEVEL__) && __INCLUDE_LEVEL__ && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE /* For a unity build that starts with this file. */
#define _FILE_OFFSET_BITS 64
#endif
#include "gf_resources.h"

#include <inttypes.h>

typedef struct GfiSharedReference {
    GfiResource *target;
    void *slot;
    const GfiType *type; /* NULL: the slot is a GfAny, not a pointer. */
    const char *field;
    const uint8_t *at;
    struct GfiSharedReference *next;
} GfiSharedReference;

typedef struct GfiLateCheck {
    void (*check)(GfReader *reader, const void *object);
    const void *object;
    const uint8_t *at;
    struct GfiLateCheck *next;
} GfiLateCheck;

void gfi_read_shared(GfReader *reader, void *slot, const GfiType *type, const char *field) {
    const uint8_t *at = reader->at_;
    uint32_t index = gf_read_varint(reader, field);
    if (index > reader->shared_count_) {
        gfi_reader_fail_at(reader, at, GF_ERR_CORRUPT, field,
                           "shared resource %" PRIu32 " is out of range; the file has %zu", index,
                           reader->shared_count_);
    }
    GfiSharedReference *reference =
        index ? gfi_reader_scratch(reader, 1, sizeof *reference, field) : NULL;
    if (!reference) {
        return;
    }
    GfiResource *holder = reader->resource_, *target = &reader->resources_[index];
    *reference = (GfiSharedReference){target, slot, type, field, at, NULL};
    *(holder->references ? &holder->last_reference->next : &holder->references) = reference;
    holder->last_reference = reference;
    if (!target->wanted) {
        target->wanted = type;
        target->field = field;
    }
}

void gfi_reader_hook(GfReader *reader, const GfiHooks *hooks, void *object) {
    GfiHookCall *call =
        gf_reader_alloc(reader, 1, sizeof *call, _Alignof(GfiHookCall), hooks->type->name);
    if (call) {
        GfiResource *holder = reader->resource_;
        *call = (GfiHookCall){hooks, object, NULL};
        *(holder->calls ? &holder->last_call->next : &holder->calls) = call;
        holder->last_call = call;
    }
}

void gfi_reader_stock_hook(GfReader *reader, const GfiType *type, void *object) {
    const GfiHooks *found[GFI_MAX_SCHEMAS];
    size_t count = 0;
    for (size_t i = 0; i < reader->parse_->rules->schema_count; i++) {
        const GfiSchema *schema = reader->parse_->rules->schemas[i];
        for (size_t k = 0; k < schema->stock_hook_count; k++) {
            /* Schemas with the same prefix name the same functions, which must run only once. */
            const GfiHooks *hooks = &schema->stock_hooks[k];
            bool is_new = hooks->type == type;
            for (size_t seen = 0; seen < count && is_new; seen++) {
                is_new = strcmp(found[seen]->functions, hooks->functions) != 0;
            }
            if (is_new) {
                gfi_reader_hook(reader, found[count++] = hooks, object);
            }
        }
    }
}

void gfi_reader_check_later(GfReader *reader, const uint8_t *at,
                            void (*check)(GfReader *reader, const void *object),
                            const void *object) {
    GfiLateCheck *late = gfi_reader_scratch(reader, 1, sizeof *late, "a check");
    if (late) {
        *late = (GfiLateCheck){check, object, at, reader->late_checks_};
        reader->late_checks_ = late;
    }
}

static void gfi_set_reference(GfReader *reader, const GfiSharedReference *reference) {
    GfAny value = reference->target->value;
    const GfiType *type = reference->type;
    if (!type) {
        *(GfAny *)reference->slot = value;
    } else if (value.type_ && !gfi_type_is(value.type_, type)) {
        gfi_reader_fail_at(reader, reference->at, GF_ERR_WRONG_TYPE, reference->field,
                           "the shared resource is %s, not %s", value.type_->name, type->name);
    } else {
        memcpy(reference->slot, &value.value_, sizeof value.value_);
    }
}

/* Appends a resource's hook calls at `end`, and returns the new end. */
static GfiHookCall **gfi_append_calls(GfiHookCall **end, const GfiResource *resource) {
    *end = resource->calls;
    return resource->calls ? &resource->last_call->next : end;
}

/* A resource's calls follow those of all that it refers to, except around a cycle. */
static GfiHookCall **gfi_append_children_first(GfiHookCall **end, GfiResource *resource) {
    resource->reached = true;
    while (resource) {
        const GfiSharedReference *reference = resource->references;
        if (!reference) {
            end = gfi_append_calls(end, resource);
            resource = resource->waiting;
            continue;
        }
        resource->references = reference->next;
        if (!reference->target->reached) {
            reference->target->reached = true;
            reference->target->waiting = resource;
            resource = reference->target;
        }
    }
    return end;
}

void gfi_resources_finish(GfReader *reader) {
    for (size_t i = 0; i <= reader->shared_count_ && gf_reader_ok(reader); i++) {
        for (const GfiSharedReference *at = reader->resources_[i].references; at; at = at->next) {
            gfi_set_reference(reader, at);
        }
    }
    for (GfiLateCheck *late = reader->late_checks_; late && gf_reader_ok(reader);
         late = late->next) {
        reader->at_ = late->at;
        late->check(reader, late->object);
    }
    GfiHookCall **end = &reader->parse_->calls;
    for (size_t i = 1; i <= reader->shared_count_ && gf_reader_ok(reader); i++) {
        if (!reader->resources_[i].reached) {
            end = gfi_append_children_first(end, &reader->resources_[i]);
        }
    }
    if (gf_reader_ok(reader)) {
        gfi_append_calls(end, reader->resources_);
    }
}
