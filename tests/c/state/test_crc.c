#include "gf_crc.h"
#include "support.h"

static void it_is_the_crc_of_zlib(void **state) {
    (void)state;
    assert_int_equal(gfi_crc32((const uint8_t *)"123456789", 9), 0xCBF43926);
    assert_int_equal(gfi_crc32((const uint8_t *)"", 0), 0);
}

static void the_processor_agrees_at_every_size_and_alignment(void **state) {
    (void)state;
    static uint8_t data[9000];
    uint64_t chance = 1;
    for (size_t i = 0; i < sizeof data; i++) {
        data[i] = (uint8_t)test_random(&chance, 256);
    }
    for (size_t size = 0; size < sizeof data - 16; size += size < 1300 ? 1 : 37) {
        const uint8_t *start = data + size % 13;
        assert_int_equal(gfi_crc32(start, size), gfi_crc32_portable(start, size));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_the_crc_of_zlib),
        cmocka_unit_test(the_processor_agrees_at_every_size_and_alignment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
