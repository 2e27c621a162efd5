#include "values.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Shared resources can be chained without limit, and this program recurses. */
enum { DEEPEST = 200 };

bool dump_open(Dump *dump, const char *key, const void *object, const char *type) {
    Json *json = &dump->json;
    if (!object || json->depth > DEEPEST) {
        json_text(json, key, object ? "(nested too deep to print)" : NULL);
        return false;
    }
    json_open(json, key, '{');
    for (size_t i = 0; i < dump->seen_count; i++) {
        if (dump->seen[i] == object) {
            json_integer(json, "$ref", (int64_t)i + 1);
            json_close(json, '}');
            return false;
        }
    }
    const void **seen = realloc(dump->seen, (dump->seen_count + 1) * sizeof *seen);
    if (!seen) {
        fputs("xnbdump: out of memory\n", stderr);
        exit(1);
    }
    seen[dump->seen_count++] = object;
    dump->seen = seen;
    json_integer(json, "$id", (int64_t)dump->seen_count);
    json_text(json, "$type", type);
    return true;
}

void dump_bytes(Dump *dump, const char *key, GfBytes bytes) {
    json_key(&dump->json, key);
    printf("{\"size\": %zu%s", bytes.size, dump->with_bytes ? ", \"hex\": \"" : "");
    for (size_t i = 0; dump->with_bytes && i < bytes.size; i++) {
        putchar("0123456789abcdef"[bytes.data[i] >> 4]);
        putchar("0123456789abcdef"[bytes.data[i] & 15]);
    }
    fputs(dump->with_bytes ? "\"}" : "}", stdout);
}

void dump_rect(Dump *dump, const char *key, GfRect rect) {
    json_integers(&dump->json, key, (int32_t[]){rect.x, rect.y, rect.width, rect.height}, 4);
}

void dump_sphere(Dump *dump, const char *key, GfSphere sphere) {
    json_open(&dump->json, key, '{');
    json_floats(&dump->json, "center", &sphere.center, sizeof sphere.center);
    json_float(&dump->json, "radius", sphere.radius);
    json_close(&dump->json, '}');
}

/* A map's items are pairs, as its keys need not be strings. */
static void dump_collection(Dump *dump, const char *key, GfAny any) {
    bool is_map = gf_any_kind(any) == GF_ANY_MAP;
    json_open(&dump->json, key, '[');
    for (size_t i = 0; i < gf_any_count(any); i++) {
        if (is_map) {
            json_open(&dump->json, NULL, '[');
            dump_any(dump, NULL, gf_any_key(any, i));
        }
        dump_any(dump, NULL, gf_any_item(any, i));
        if (is_map) {
            json_close(&dump->json, ']');
        }
    }
    json_close(&dump->json, ']');
}

static void dump_multi_array(Dump *dump, const char *key, GfAny any) {
    size_t rank;
    const uint32_t *extents = gf_any_extents(any, &rank);
    json_open(&dump->json, key, '{');
    json_open(&dump->json, "extents", '[');
    for (size_t axis = 0; axis < rank; axis++) {
        json_integer(&dump->json, NULL, extents[axis]);
    }
    json_close(&dump->json, ']');
    dump_collection(dump, "items", any);
    json_close(&dump->json, '}');
}

static void dump_curve(Json *json, const GfCurve *curve) {
    json_integer(json, "pre_loop", curve->pre_loop);
    json_integer(json, "post_loop", curve->post_loop);
    json_open(json, "keys", '[');
    for (size_t i = 0; i < curve->keys.count; i++) {
        GfCurveKey key = curve->keys.items[i];
        float numbers[] = {key.position, key.value, key.tangent_in, key.tangent_out,
                           (float)key.continuity};
        json_floats(json, NULL, numbers, sizeof numbers);
    }
    json_close(json, ']');
}

static void dump_members(Json *json, GfAny any) {
    const GfDecimal *decimal = gf_any_decimal(any);
    if (gf_any_plane(any)) {
        json_floats(json, "normal", &gf_any_plane(any)->normal, sizeof(GfVec3));
        json_float(json, "d", gf_any_plane(any)->d);
    } else if (gf_any_ray(any)) {
        json_floats(json, "position", &gf_any_ray(any)->position, sizeof(GfVec3));
        json_floats(json, "direction", &gf_any_ray(any)->direction, sizeof(GfVec3));
    } else if (gf_any_box(any)) {
        json_floats(json, "min", &gf_any_box(any)->min, sizeof(GfVec3));
        json_floats(json, "max", &gf_any_box(any)->max, sizeof(GfVec3));
    } else if (gf_any_frustum(any)) {
        json_floats(json, "matrix", gf_any_frustum(any), sizeof(GfMat4));
    } else if (gf_any_timespan(any)) {
        json_integer(json, "ticks", gf_any_timespan(any)->ticks);
    } else if (gf_any_datetime(any)) {
        json_integer(json, "ticks", (int64_t)gf_any_datetime(any)->ticks);
        json_integer(json, "kind", gf_any_datetime(any)->kind);
    } else if (decimal) {
        json_integer(json, "low", decimal->low);
        json_integer(json, "middle", decimal->middle);
        json_integer(json, "high", decimal->high);
        json_integer(json, "scale", decimal->scale);
        json_bool(json, "negative", decimal->negative);
    } else {
        dump_curve(json, gf_any_curve(any));
    }
}

/* clang-format off */
void dump_any(Dump *dump, const char *key, GfAny any) {
    Json *json = &dump->json;
    const GfString *text = gf_any_string(any);
    const GfColor *color = gf_any_color(any);
    const GfPoint *point = gf_any_point(any);
    switch (gf_any_kind(any)) {
    case GF_ANY_NULL:     json_null(json, key); break;
    case GF_ANY_OBJECT:   dump_asset(dump, key, any); break;
    case GF_ANY_LIST:
    case GF_ANY_ARRAY:
    case GF_ANY_MAP:      dump_collection(dump, key, any); break;
    case GF_ANY_MULTI_ARRAY: dump_multi_array(dump, key, any); break;
    case GF_ANY_OPTIONAL: dump_any(dump, key, gf_any_item(any, 0)); break;
    case GF_ANY_BOOL:     json_bool(json, key, *gf_any_bool(any)); break;
    case GF_ANY_I8:       json_integer(json, key, *gf_any_i8(any)); break;
    case GF_ANY_I16:      json_integer(json, key, *gf_any_i16(any)); break;
    case GF_ANY_I32:      json_integer(json, key, *gf_any_i32(any)); break;
    case GF_ANY_I64:      json_integer(json, key, *gf_any_i64(any)); break;
    case GF_ANY_U8:       json_integer(json, key, *gf_any_u8(any)); break;
    case GF_ANY_U16:      json_integer(json, key, *gf_any_u16(any)); break;
    case GF_ANY_U32:      json_integer(json, key, *gf_any_u32(any)); break;
    case GF_ANY_U64:      json_key(json, key); printf("%" PRIu64, *gf_any_u64(any)); break;
    case GF_ANY_CHAR:     json_integer(json, key, *gf_any_char(any)); break;
    case GF_ANY_F32:      json_float(json, key, *gf_any_f32(any)); break;
    case GF_ANY_F64:      json_double(json, key, *gf_any_f64(any)); break;
    case GF_ANY_VEC2:     json_floats(json, key, gf_any_vec2(any), sizeof(GfVec2)); break;
    case GF_ANY_VEC3:     json_floats(json, key, gf_any_vec3(any), sizeof(GfVec3)); break;
    case GF_ANY_VEC4:     json_floats(json, key, gf_any_vec4(any), sizeof(GfVec4)); break;
    case GF_ANY_QUAT:     json_floats(json, key, gf_any_quat(any), sizeof(GfQuat)); break;
    case GF_ANY_MAT4:     json_floats(json, key, gf_any_mat4(any), sizeof(GfMat4)); break;
    case GF_ANY_RECT:     dump_rect(dump, key, *gf_any_rect(any)); break;
    case GF_ANY_SPHERE:   dump_sphere(dump, key, *gf_any_sphere(any)); break;
    case GF_ANY_BYTES:    dump_bytes(dump, key, *gf_any_bytes(any)); break;
    case GF_ANY_STRING:   json_string(json, key, text->data, text->size); break;
    case GF_ANY_POINT:    json_integers(json, key, (int32_t[]){point->x, point->y}, 2); break;
    case GF_ANY_COLOR:
        json_integers(json, key, (int32_t[]){color->r, color->g, color->b, color->a}, 4);
        break;
    default:
        json_open(json, key, '{');
        dump_members(json, any);
        json_close(json, '}');
    }
}
/* clang-format on */
