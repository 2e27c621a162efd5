/* gf_builtins.h: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
/* Internal: the types that every manager reads. */
#ifndef GF_BUILTINS_H
#define GF_BUILTINS_H

#include "gf_schema.h"

GFI_BEGIN_C

extern const GfiType gfi_type_bool, gfi_type_i8, gfi_type_i16, gfi_type_i32, gfi_type_i64,
    gfi_type_u8, gfi_type_u16, gfi_type_u32, gfi_type_u64, gfi_type_f32, gfi_type_f64,
    gfi_type_char, gfi_type_vec2, gfi_type_vec3, gfi_type_vec4, gfi_type_quat, gfi_type_mat4,
    gfi_type_color, gfi_type_point, gfi_type_rect, gfi_type_plane, gfi_type_ray, gfi_type_box,
    gfi_type_sphere, gfi_type_timespan, gfi_type_datetime, gfi_type_decimal, gfi_type_string,
    gfi_type_bytes, gfi_type_curve, gfi_type_frustum, gfi_type_any;

/* All of those, and then NULL. */
extern const GfiType *const gfi_builtin_types[];

GFI_END_C

#endif
