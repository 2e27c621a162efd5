#include "gf_effect.h"

#include "gf_stock.h"

static const GfiType gfi_parameter_map = {
    .name = "map<string, any>",
    .readers = GFI_XNA_READER "DictionaryReader`2[[System.String],[System.Object]]",
    .kind = GF_ANY_MAP,
    .storage = GFI_VIEW,
    .size = sizeof(GfiItems),
    .align = _Alignof(GfiItems),
    .key = &gfi_type_string,
    .item = &gfi_type_any,
};

static void gfi_read_effect(GfReader *reader, void *out, const char *field) {
    GfEffect *effect = out;
    (void)field;
    effect->code = gf_read_bytes(reader, "GfEffect.code");
    effect->xbox = gfi_reader_is_xbox(reader);
    gfi_reader_stock_hook(reader, &gfi_type_effect, effect);
}

static void gfi_read_effect_material(GfReader *reader, void *out, const char *field) {
    GfEffectMaterial *material = out;
    (void)field;
    material->effect = gfi_read_asset(reader, &gfi_type_effect, "GfEffectMaterial.effect");
    material->parameters =
        gfi_object_any(gfi_read_object(reader, &gfi_parameter_map, "GfEffectMaterial.parameters"));
    gfi_reader_stock_hook(reader, &gfi_type_effect_material, material);
}

static void gfi_read_basic_effect(GfReader *reader, void *out, const char *field) {
    GfBasicEffect *effect = out;
    (void)field;
    effect->texture = gfi_read_asset(reader, &gfi_type_texture2d, "GfBasicEffect.texture");
    effect->diffuse_color = gf_read_vec3(reader, "GfBasicEffect.diffuse_color");
    effect->emissive_color = gf_read_vec3(reader, "GfBasicEffect.emissive_color");
    effect->specular_color = gf_read_vec3(reader, "GfBasicEffect.specular_color");
    effect->specular_power = gf_read_f32(reader, "GfBasicEffect.specular_power");
    effect->alpha = gf_read_f32(reader, "GfBasicEffect.alpha");
    effect->vertex_color_enabled = gf_read_bool(reader, "GfBasicEffect.vertex_color_enabled");
    gfi_reader_stock_hook(reader, &gfi_type_basic_effect, effect);
}

static void gfi_read_alpha_test_effect(GfReader *reader, void *out, const char *field) {
    GfAlphaTestEffect *effect = out;
    (void)field;
    effect->texture = gfi_read_asset(reader, &gfi_type_texture2d, "GfAlphaTestEffect.texture");
    effect->alpha_function = gf_read_i32(reader, "GfAlphaTestEffect.alpha_function");
    effect->reference_alpha = gf_read_u32(reader, "GfAlphaTestEffect.reference_alpha");
    effect->diffuse_color = gf_read_vec3(reader, "GfAlphaTestEffect.diffuse_color");
    effect->alpha = gf_read_f32(reader, "GfAlphaTestEffect.alpha");
    effect->vertex_color_enabled = gf_read_bool(reader, "GfAlphaTestEffect.vertex_color_enabled");
    gfi_reader_stock_hook(reader, &gfi_type_alpha_test_effect, effect);
}

static void gfi_read_dual_texture_effect(GfReader *reader, void *out, const char *field) {
    GfDualTextureEffect *effect = out;
    (void)field;
    effect->texture = gfi_read_asset(reader, &gfi_type_texture2d, "GfDualTextureEffect.texture");
    effect->texture2 = gfi_read_asset(reader, &gfi_type_texture2d, "GfDualTextureEffect.texture2");
    effect->diffuse_color = gf_read_vec3(reader, "GfDualTextureEffect.diffuse_color");
    effect->alpha = gf_read_f32(reader, "GfDualTextureEffect.alpha");
    effect->vertex_color_enabled = gf_read_bool(reader, "GfDualTextureEffect.vertex_color_enabled");
    gfi_reader_stock_hook(reader, &gfi_type_dual_texture_effect, effect);
}

static void gfi_read_environment_map_effect(GfReader *reader, void *out, const char *field) {
    GfEnvironmentMapEffect *effect = out;
    (void)field;
    effect->texture = gfi_read_asset(reader, &gfi_type_texture2d, "GfEnvironmentMapEffect.texture");
    effect->environment_map =
        gfi_read_asset(reader, &gfi_type_texture_cube, "GfEnvironmentMapEffect.environment_map");
    effect->environment_map_amount =
        gf_read_f32(reader, "GfEnvironmentMapEffect.environment_map_amount");
    effect->environment_map_specular =
        gf_read_vec3(reader, "GfEnvironmentMapEffect.environment_map_specular");
    effect->fresnel_factor = gf_read_f32(reader, "GfEnvironmentMapEffect.fresnel_factor");
    effect->diffuse_color = gf_read_vec3(reader, "GfEnvironmentMapEffect.diffuse_color");
    effect->emissive_color = gf_read_vec3(reader, "GfEnvironmentMapEffect.emissive_color");
    effect->alpha = gf_read_f32(reader, "GfEnvironmentMapEffect.alpha");
    gfi_reader_stock_hook(reader, &gfi_type_environment_map_effect, effect);
}

static void gfi_read_skinned_effect(GfReader *reader, void *out, const char *field) {
    GfSkinnedEffect *effect = out;
    (void)field;
    effect->texture = gfi_read_asset(reader, &gfi_type_texture2d, "GfSkinnedEffect.texture");
    effect->weights_per_vertex = gf_read_u32(reader, "GfSkinnedEffect.weights_per_vertex");
    effect->diffuse_color = gf_read_vec3(reader, "GfSkinnedEffect.diffuse_color");
    effect->emissive_color = gf_read_vec3(reader, "GfSkinnedEffect.emissive_color");
    effect->specular_color = gf_read_vec3(reader, "GfSkinnedEffect.specular_color");
    effect->specular_power = gf_read_f32(reader, "GfSkinnedEffect.specular_power");
    effect->alpha = gf_read_f32(reader, "GfSkinnedEffect.alpha");
    gfi_reader_stock_hook(reader, &gfi_type_skinned_effect, effect);
}

GFI_DEFINE_STOCK(GfEffect, effect, "Graphics", "Effect")
GFI_DEFINE_STOCK(GfEffectMaterial, effect_material, "Graphics", "EffectMaterial")
GFI_DEFINE_STOCK(GfBasicEffect, basic_effect, "Graphics", "BasicEffect")
GFI_DEFINE_STOCK(GfAlphaTestEffect, alpha_test_effect, "Graphics", "AlphaTestEffect")
GFI_DEFINE_STOCK(GfDualTextureEffect, dual_texture_effect, "Graphics", "DualTextureEffect")
GFI_DEFINE_STOCK(GfEnvironmentMapEffect, environment_map_effect, "Graphics", "EnvironmentMapEffect")
GFI_DEFINE_STOCK(GfSkinnedEffect, skinned_effect, "Graphics", "SkinnedEffect")
