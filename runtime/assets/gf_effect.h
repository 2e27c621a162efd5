/* Compiled effects, and the materials that models use. A material's textures may be NULL. */
#ifndef GF_EFFECT_H
#define GF_EFFECT_H

#include "gf_texture.h"

GFI_BEGIN_C

/** A compiled shader. */
typedef struct GfEffect {
    GfBytes code; /**< MonoGame's MGFX or XNA's Direct3D 9 effect, as stored, and not aligned. */
    bool xbox;    /**< The code is big-endian. */
    void *user;   /**< The game's; NULL at first. */
} GfEffect;

/** A shader, and the values to give it. */
typedef struct GfEffectMaterial {
    GfEffect *effect;
    GfAny parameters; /**< A map from strings to any: see gf_any_find. */
    void *user;
} GfEffectMaterial;

/** The settings of XNA's BasicEffect. */
typedef struct GfBasicEffect {
    GfTexture2D *texture;
    GfVec3 diffuse_color, emissive_color, specular_color;
    float specular_power, alpha;
    bool vertex_color_enabled;
    void *user;
} GfBasicEffect;

typedef int32_t GfCompare;
enum {
    GF_COMPARE_ALWAYS = 0,
    GF_COMPARE_NEVER = 1,
    GF_COMPARE_LESS = 2,
    GF_COMPARE_LESS_EQUAL = 3,
    GF_COMPARE_EQUAL = 4,
    GF_COMPARE_GREATER_EQUAL = 5,
    GF_COMPARE_GREATER = 6,
    GF_COMPARE_NOT_EQUAL = 7
};

/** The settings of XNA's AlphaTestEffect. */
typedef struct GfAlphaTestEffect {
    GfTexture2D *texture;
    GfCompare alpha_function;
    uint32_t reference_alpha;
    GfVec3 diffuse_color;
    float alpha;
    bool vertex_color_enabled;
    void *user;
} GfAlphaTestEffect;

/** The settings of XNA's DualTextureEffect. */
typedef struct GfDualTextureEffect {
    GfTexture2D *texture, *texture2;
    GfVec3 diffuse_color;
    float alpha;
    bool vertex_color_enabled;
    void *user;
} GfDualTextureEffect;

/** The settings of XNA's EnvironmentMapEffect. */
typedef struct GfEnvironmentMapEffect {
    GfTexture2D *texture;
    GfTextureCube *environment_map;
    float environment_map_amount;
    GfVec3 environment_map_specular;
    float fresnel_factor;
    GfVec3 diffuse_color, emissive_color;
    float alpha;
    void *user;
} GfEnvironmentMapEffect;

/** The settings of XNA's SkinnedEffect. */
typedef struct GfSkinnedEffect {
    GfTexture2D *texture;
    uint32_t weights_per_vertex;
    GfVec3 diffuse_color, emissive_color, specular_color;
    float specular_power, alpha;
    void *user;
} GfSkinnedEffect;

/** Each loads and pins an asset, which the manager owns. NULL on failure: see gf_content_error. */
GfEffect *gf_effect_load(GfContent *content, const char *name);
GfEffectMaterial *gf_effect_material_load(GfContent *content, const char *name);
GfBasicEffect *gf_basic_effect_load(GfContent *content, const char *name);
GfAlphaTestEffect *gf_alpha_test_effect_load(GfContent *content, const char *name);
GfDualTextureEffect *gf_dual_texture_effect_load(GfContent *content, const char *name);
GfEnvironmentMapEffect *gf_environment_map_effect_load(GfContent *content, const char *name);
GfSkinnedEffect *gf_skinned_effect_load(GfContent *content, const char *name);

/** From a load hook: loads an asset as a dependency of the one being loaded, with no pin. The
 *  manager owns it. NULL on failure: see gf_content_error. */
GfEffect *gf_effect_need(GfContent *content, const char *name);
GfEffectMaterial *gf_effect_material_need(GfContent *content, const char *name);
GfBasicEffect *gf_basic_effect_need(GfContent *content, const char *name);
GfAlphaTestEffect *gf_alpha_test_effect_need(GfContent *content, const char *name);
GfDualTextureEffect *gf_dual_texture_effect_need(GfContent *content, const char *name);
GfEnvironmentMapEffect *gf_environment_map_effect_need(GfContent *content, const char *name);
GfSkinnedEffect *gf_skinned_effect_need(GfContent *content, const char *name);

/** Each returns the object, which its asset owns, or NULL if `any` holds something else. */
GfEffect *gf_effect_from_any(GfAny any);
GfEffectMaterial *gf_effect_material_from_any(GfAny any);
GfBasicEffect *gf_basic_effect_from_any(GfAny any);
GfAlphaTestEffect *gf_alpha_test_effect_from_any(GfAny any);
GfDualTextureEffect *gf_dual_texture_effect_from_any(GfAny any);
GfEnvironmentMapEffect *gf_environment_map_effect_from_any(GfAny any);
GfSkinnedEffect *gf_skinned_effect_from_any(GfAny any);

/* ---- Internal from here on. ---- */

extern const GfiType gfi_type_effect, gfi_type_effect_material, gfi_type_basic_effect,
    gfi_type_alpha_test_effect, gfi_type_dual_texture_effect, gfi_type_environment_map_effect,
    gfi_type_skinned_effect;

GFI_END_C

#endif
