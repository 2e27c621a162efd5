#include "encoder.h"

#include <stdlib.h>
#include <string.h>

#include "gf_lzx.h"

static GfiLzxFault fault;

/* Decodes an exact-size copy of the stream, and compares the result with `expected` if given. */
static GfResult decode(const uint8_t *stream, size_t size, size_t out_size,
                       const uint8_t *expected) {
    TestHeap heap = {0};
    GfiHost host = {.allocator = test_allocator(&heap)};
    uint8_t *in = malloc(size ? size : 1), *out = malloc(out_size ? out_size : 1);
    memcpy(in, stream, size);
    fault = (GfiLzxFault){0};
    GfResult result = gfi_lzx_decode(&host, in, size, out, out_size, &fault);
    assert_int_equal(heap.blocks, 0);
    if (result != GF_OK) {
        assert_int_equal(result, GF_ERR_CORRUPT);
        assert_non_null(fault.cause);
        assert_true(fault.offset <= size);
    } else if (expected) {
        assert_memory_equal(out, expected, out_size);
    }
    free(in);
    free(out);
    return result;
}

static void discard(LzxSample sample) {
    free(sample.stream);
    free(sample.payload);
}

static void assert_decodes(LzxPlan plan) {
    LzxSample s = lzx_encode(&plan);
    assert_int_equal(decode(s.stream, s.stream_size, s.payload_size, s.payload), GF_OK);
    discard(s);
}

static void each_block_type_decodes_at_sizes_around_a_frame(void **state) {
    (void)state;
    static const size_t sizes[] = {1, 2, 3, 33, 300, 32767, 32768, 32769, 65536, 98304, 100001};
    for (unsigned type = LZX_VERBATIM; type <= LZX_STORED; type++) {
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            assert_decodes((LzxPlan){.seed = i, .blocks = {{type, sizes[i]}}});
        }
    }
}

static void random_streams_decode(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 300; seed++) {
        assert_decodes(lzx_random_plan(seed, seed % 5 == 0 ? 50000 : 600));
    }
}

static void an_odd_stored_block_may_span_or_end_a_frame(void **state) {
    (void)state;
    for (size_t size = LZX_FRAME - 104; size <= LZX_FRAME - 98; size++) {
        for (unsigned variant = 0; variant < 6; variant++) {
            assert_decodes((LzxPlan){
                .seed = size,
                .blocks = {{LZX_ALIGNED, 101}, {LZX_STORED, size}, {1 + variant % 3, 500}},
                .late_padding = variant >= 3});
        }
    }
}

static void empty_blocks_are_passed_over(void **state) {
    (void)state;
    assert_decodes((LzxPlan){.blocks = {{LZX_STORED, 0}, {LZX_VERBATIM, 0}, {LZX_ALIGNED, 90}}});
}

static void call_targets_become_relative_again(void **state) {
    (void)state;
    static const struct {
        size_t at;
        uint32_t stored, decoded;
    } calls[] = {
        {10, 100, 90},
        {20, 5, 0xFFFFFFF1U},
        {30, 0xFFFFFFE2U, 99970},       /* -30 reaches the start, and wraps by the size. */
        {40, 0xFFFFFFD7U, 0xFFFFFFD7U}, /* -41 is before the start. */
        {50, 100000, 100000},           /* Past the translation size. */
        {60, 0xE8, 0xAC},               /* An operand is not looked at as a call. */
        {LZX_FRAME - 10, 7, 7},         /* The last 10 bytes of a frame are left alone. */
        {LZX_FRAME + 89, 40000, 40000 - LZX_FRAME - 89},
    };
    static uint8_t stored[LZX_FRAME + 100], decoded[LZX_FRAME + 100];
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        stored[calls[i].at] = decoded[calls[i].at] = 0xE8;
        for (size_t byte = 0; byte < 4; byte++) {
            stored[calls[i].at + 1 + byte] = (uint8_t)(calls[i].stored >> 8 * byte);
            decoded[calls[i].at + 1 + byte] = (uint8_t)(calls[i].decoded >> 8 * byte);
        }
    }
    LzxSample s = lzx_encode(&(LzxPlan){
        .blocks = {{LZX_STORED, sizeof stored}}, .translation_size = 100000, .stored = stored});
    assert_int_equal(decode(s.stream, s.stream_size, s.payload_size, decoded), GF_OK);
    discard(s);
}

static void assert_refused(const uint8_t *stream, size_t size, size_t out_size, const char *cause) {
    assert_int_equal(decode(stream, size, out_size, NULL), GF_ERR_CORRUPT);
    assert_contains(fault.cause, cause);
}

static void faults_in_the_framing_are_named(void **state) {
    (void)state;
    LzxSample s = lzx_encode(&(LzxPlan){.blocks = {{LZX_STORED, 100}}});
    assert_refused(s.stream, s.stream_size, 99, "more than the stated size");
    assert_refused(s.stream, s.stream_size, 101, "ends before the stated size");
    assert_int_equal(fault.offset, s.stream_size);
    assert_refused(s.stream, s.stream_size - 1, 100, "past the end of the file");
    s.stream[4] -= 2;
    assert_refused(s.stream, s.stream_size, 100, "before its frame is complete");
    s.stream[6] |= 0x70;
    assert_refused(s.stream, s.stream_size, 100, "no known type");
    discard(s);
    assert_refused((const uint8_t[5]){0}, 5, 1, "less than the stated size");

    const uint8_t too_good[] = {0, 2, 0, 0};
    assert_int_equal(gfi_lzx_check(too_good, sizeof too_good, LZX_FRAME, &fault), GF_ERR_CORRUPT);
}

static void every_truncation_fails(void **state) {
    (void)state;
    LzxSample s = lzx_encode(
        &(LzxPlan){.blocks = {{LZX_VERBATIM, 400}, {LZX_STORED, 21}, {LZX_ALIGNED, 400}}});
    for (size_t size = 5; size < s.stream_size; size++) {
        s.stream[3] = (uint8_t)((size - 5) >> 8); /* The chunk's header agrees with the cut. */
        s.stream[4] = (uint8_t)(size - 5);
        assert_int_equal(decode(s.stream, size, s.payload_size, NULL), GF_ERR_CORRUPT);
    }
    discard(s);
}

static void mutations_stay_in_bounds_and_reach_every_check(void **state) {
    (void)state;
    const char *unseen[] = {"contradict",        "no symbol",      "run of code lengths",
                            "before the output", "past its block", "before its frame"};
    for (uint64_t seed = 0; seed < 40; seed++) {
        LzxPlan plan = lzx_random_plan(seed, 400);
        LzxSample s = lzx_encode(&plan);
        for (int round = 0; round < 200; round++) {
            uint8_t *byte = s.stream + test_random(&plan.seed, (uint32_t)s.stream_size);
            uint8_t flip = (uint8_t)(1 + test_random(&plan.seed, 255));
            *byte ^= flip;
            if (decode(s.stream, s.stream_size, s.payload_size, NULL) != GF_OK) {
                for (size_t i = 0; i < COUNT_OF(unseen); i++) {
                    unseen[i] = unseen[i] && strstr(fault.cause, unseen[i]) ? NULL : unseen[i];
                }
            }
            *byte ^= flip;
        }
        discard(s);
    }
    for (size_t i = 0; i < COUNT_OF(unseen); i++) {
        assert_null(unseen[i]);
    }
}

static void running_out_of_memory_is_an_error(void **state) {
    (void)state;
    LzxSample s = lzx_encode(&(LzxPlan){.blocks = {{LZX_VERBATIM, 10}}});
    TestHeap heap = {.refuse_all = true};
    GfiHost host = {.allocator = test_allocator(&heap)};
    assert_int_equal(gfi_lzx_decode(&host, s.stream, s.stream_size, s.payload, 10, &fault),
                     GF_ERR_OUT_OF_MEMORY);
    discard(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_block_type_decodes_at_sizes_around_a_frame),
        cmocka_unit_test(random_streams_decode),
        cmocka_unit_test(an_odd_stored_block_may_span_or_end_a_frame),
        cmocka_unit_test(empty_blocks_are_passed_over),
        cmocka_unit_test(call_targets_become_relative_again),
        cmocka_unit_test(faults_in_the_framing_are_named),
        cmocka_unit_test(every_truncation_fails),
        cmocka_unit_test(mutations_stay_in_bounds_and_reach_every_check),
        cmocka_unit_test(running_out_of_memory_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
