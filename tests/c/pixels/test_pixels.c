#include "support.h"

#include <stdlib.h>
#include <string.h>

#include "gf_pixels.h"

static GfResult convert(GfSurfaceFormat format, uint32_t width, uint32_t height, bool xbox,
                        GfBytes bytes, void *out) {
    GfTexture2D texture = {format, width, height, {&bytes, 1}, xbox, NULL};
    return gf_texture2d_rgba8(&texture, 0, out, (size_t)width * height * 4);
}

static void each_format_gives_its_first_row_in_either_byte_order(void **state) {
    (void)state;
    /* The DXT blocks run between red and blue, and their first row has indices 0, 1, 2, 3. */
    /* clang-format off */
    static const struct {
        GfSurfaceFormat format;
        uint32_t width;
        size_t size, word;
        uint8_t stored[16], rgba[16];
    } cases[] = {
        {GF_SURFACE_COLOR, 2, 8, 4, {1, 2, 3, 4, 5, 6, 7, 8}, {1, 2, 3, 4, 5, 6, 7, 8}},
        {30, 1, 4, 4, {1, 2, 3, 4}, {1, 2, 3, 4}},
        {GF_SURFACE_COLOR_BGRA, 2, 8, 4, {1, 2, 3, 4, 5, 6, 7, 8}, {3, 2, 1, 4, 7, 6, 5, 8}},
        {GF_SURFACE_BGR565, 2, 4, 2, {0x00, 0xF8, 0x01, 0x04}, {255, 0, 0, 255, 0, 130, 8, 255}},
        {GF_SURFACE_BGRA5551, 2, 4, 2, {0x00, 0x7C, 0x01, 0x82}, {255, 0, 0, 0, 0, 132, 8, 255}},
        {GF_SURFACE_BGRA4444, 1, 2, 2, {0x21, 0xF3}, {0x33, 0x22, 0x11, 0xFF}},
        {GF_SURFACE_ALPHA8, 2, 2, 1, {7, 200}, {0, 0, 0, 7, 0, 0, 0, 200}},
        {GF_SURFACE_DXT1, 4, 8, 2, {0x00, 0xF8, 0x1F, 0x00, 0xE4},
         {255, 0, 0, 255, 0, 0, 255, 255, 170, 0, 85, 255, 85, 0, 170, 255}},
        {70, 4, 8, 2, {0x1F, 0x00, 0x00, 0xF8, 0xE4},
         {0, 0, 255, 255, 255, 0, 0, 255, 127, 0, 127, 255, 0, 0, 0, 0}},
        {GF_SURFACE_DXT3, 4, 16, 2, {0x10, 0xF8, 0, 0, 0, 0, 0, 0, 0x1F, 0x00, 0x00, 0xF8, 0xE4},
         {0, 0, 255, 0, 255, 0, 0, 0x11, 85, 0, 170, 0x88, 170, 0, 85, 255}},
        /* Alpha indices 0, 1, 2, 7, and then 2, 5, 6, 7. */
        {GF_SURFACE_DXT5, 4, 16, 2, {210, 70, 0x88, 0x0E},
         {0, 0, 0, 210, 0, 0, 0, 70, 0, 0, 0, 190, 0, 0, 0, 90}},
        {35, 4, 16, 2, {50, 100, 0xAA, 0x0F},
         {0, 0, 0, 60, 0, 0, 0, 90, 0, 0, 0, 0, 0, 0, 0, 255}},
    };
    /* clang-format on */
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (int xbox = 0; xbox < 2; xbox++) {
            uint8_t stored[16], rgba[16] = {0};
            for (size_t at = 0; at < sizeof stored; at++) {
                stored[at] = cases[i].stored[xbox ? at ^ (cases[i].word - 1) : at];
            }
            GfBytes bytes = {stored, cases[i].size};
            assert_int_equal(convert(cases[i].format, cases[i].width, 1, xbox, bytes, rgba), GF_OK);
            assert_memory_equal(rgba, cases[i].rgba, sizeof rgba);
            bytes.size--;
            assert_int_equal(convert(cases[i].format, cases[i].width, 1, xbox, bytes, rgba),
                             GF_ERR_CORRUPT);
        }
    }
}

static void odd_sides_crop_whole_blocks(void **state) {
    (void)state;
    uint64_t seed = 1;
    uint8_t blocks[4 * 16], whole[8][8][4];
    for (size_t i = 0; i < sizeof blocks; i++) {
        blocks[i] = (uint8_t)test_random(&seed, 256);
    }
    GfBytes bytes = {blocks, sizeof blocks};
    for (GfSurfaceFormat format = GF_SURFACE_DXT1; format <= GF_SURFACE_DXT5; format++) {
        assert_int_equal(convert(format, 8, 8, false, bytes, whole), GF_OK);
        for (uint32_t width = 5; width <= 8; width++) {
            for (uint32_t height = 1; height <= 8; height++) {
                size_t pitch = (size_t)width * 4;
                uint8_t *cropped = malloc(pitch * height);
                assert_int_equal(convert(format, width, height, false, bytes, cropped), GF_OK);
                for (size_t y = 0; y < height; y++) {
                    assert_memory_equal(cropped + y * pitch, whole[y], pitch);
                }
                free(cropped);
            }
        }
    }
}

static void a_cube_has_levels_for_each_face(void **state) {
    (void)state;
    uint8_t alphas[12][4] = {0};
    GfBytes levels[12];
    for (size_t i = 0; i < 12; i++) {
        alphas[i][0] = (uint8_t)i;
        levels[i] = (GfBytes){alphas[i], i % 2 ? 1 : 4};
    }
    GfTextureCube cube = {GF_SURFACE_ALPHA8, 2, 2, {levels, 12}, false, NULL};
    GfColor out[4];
    assert_int_equal(gf_texture_cube_rgba8(&cube, 2, 0, out, sizeof out), GF_OK);
    assert_int_equal(out[0].a, 4);
    assert_int_equal(gf_texture_cube_rgba8(&cube, 5, 1, out, 4), GF_OK);
    assert_int_equal(out[0].a, 11);
    assert_int_equal(gf_texture_cube_rgba8(&cube, 6, 0, out, sizeof out), GF_ERR_INVALID_ARGUMENT);
    assert_int_equal(gf_texture_cube_rgba8(&cube, 0, 2, out, sizeof out), GF_ERR_INVALID_ARGUMENT);
}

static void a_volume_gives_every_slice(void **state) {
    (void)state;
    const uint8_t red_then_blue[16] = {0x00, 0xF8, [8] = 0x1F};
    GfBytes levels[2] = {{NULL, 0}, {red_then_blue, 16}};
    GfTexture3D volume = {GF_SURFACE_DXT1, 4, 1, 4, {levels, 2}, false, NULL};
    uint8_t out[16];
    assert_int_equal(gf_texture3d_rgba8(&volume, 1, out, sizeof out), GF_OK);
    const uint8_t expected[] = {255, 0, 0, 255, 255, 0, 0, 255, 0, 0, 255, 255, 0, 0, 255, 255};
    assert_memory_equal(out, expected, sizeof out);
}

static void wrong_requests_write_nothing(void **state) {
    (void)state;
    uint8_t stored[16] = {0}, out[16] = {9};
    GfBytes bytes = {stored, sizeof stored};
    GfTexture2D texture = {GF_SURFACE_COLOR, 2, 2, {&bytes, 1}, false, NULL};
    assert_int_equal(gf_texture2d_rgba8(&texture, 0, out, 15), GF_ERR_INVALID_ARGUMENT);
    assert_int_equal(gf_texture2d_rgba8(&texture, 1, out, 16), GF_ERR_INVALID_ARGUMENT);
    assert_int_equal(gf_texture2d_rgba8(&texture, 0, NULL, 16), GF_ERR_INVALID_ARGUMENT);
    assert_int_equal(gf_texture2d_rgba8(NULL, 0, out, 16), GF_ERR_INVALID_ARGUMENT);
    assert_int_equal(convert(GF_SURFACE_SINGLE, 2, 2, false, bytes, out), GF_ERR_UNSUPPORTED);
    texture.width = texture.height = 1U << 31; /* Their product wraps to 0. */
    assert_int_equal(gf_texture2d_rgba8(&texture, 0, out, 16), GF_ERR_INVALID_ARGUMENT);
    assert_int_equal(out[0], 9);
}

static void extents_halve_down_to_one(void **state) {
    (void)state;
    assert_int_equal(gf_mip_extent(11, 1), 5);
    assert_int_equal(gf_mip_extent(11, 4), 1);
    assert_int_equal(gf_mip_extent(11, 64), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_format_gives_its_first_row_in_either_byte_order),
        cmocka_unit_test(odd_sides_crop_whole_blocks),
        cmocka_unit_test(a_cube_has_levels_for_each_face),
        cmocka_unit_test(a_volume_gives_every_slice),
        cmocka_unit_test(wrong_requests_write_nothing),
        cmocka_unit_test(extents_halve_down_to_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
