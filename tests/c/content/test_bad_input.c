/* Broken files, limits, and running out of memory. */
#include "suite.h"

static const char *name_of(const File *file) {
    static char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strlen(file->path) - 4, file->path);
    return name;
}

static void assert_empty(void) {
    assert_int_equal(world.live, 0);
    assert_int_equal(gf_content_stats(content).assets, 0);
    assert_in_range(heap.blocks, 0, 2); /* The tables of names and of roots. */
}

TEST(every_sample_cut_at_every_byte) {
    for (File *file = world.files; file < world.files + world.file_count; file++) {
        size_t whole = file->size;
        for (size_t size = 0; size < whole; size++) {
            set_size(file, whole);
            file->size = size;
            assert_refused(name_of(file), GF_ERR_CORRUPT, ": byte ");
            set_size(file, size);
            assert_refused(name_of(file), GF_ERR_CORRUPT, ": byte ");
            assert_empty();
        }
        set_size(file, whole);
        assert_int_not_equal(gf_any_kind(gf_content_load_any(content, name_of(file))), GF_ANY_NULL);
        gf_content_unload_all(content);
    }
}

/* Refuses the first request, then the second, and so on until the call succeeds. */
static void starve(const char *name, bool reload) {
    for (size_t nth = 1;; nth++) {
        size_t live = world.live;
        heap.refuse_at = heap.requests + nth;
        if (reload) {
            gf_content_reload(content, name);
        } else {
            gf_content_load_any(content, name);
        }
        if (heap.requests < heap.refuse_at) {
            heap.refuse_at = 0;
            assert_error(GF_OK, "");
            return;
        }
        assert_error(GF_ERR_OUT_OF_MEMORY, name);
        assert_int_equal(world.live, live);
    }
}

TEST(every_sample_with_every_request_refused) {
    for (const File *file = world.files; file < world.files + world.file_count; file++) {
        GfContentConfig config = suite_config();
        restart(&config);
        assert_int_equal(heap.blocks, 0);
        starve(name_of(file), false);
        starve(name_of(file), true);
    }
}

TEST(seeded_damage) {
    static const uint8_t likely[] = {0, 1, 2, 3, 4, 0x7F, 0x80, 0xFF};
    uint64_t seed = 1;
    size_t outcomes[GF_ERR_TIMEOUT] = {0};
    for (int round = 0; round < 20000; round++) {
        const File *file = &world.files[test_random(&seed, (uint32_t)world.file_count)];
        uint8_t bytes[2048];
        memcpy(bytes, file->data, file->size);
        for (uint32_t edits = 1 + test_random(&seed, 3); edits > 0; edits--) {
            uint32_t reach = 1 + test_random(&seed, (uint32_t)file->size);
            bytes[file->size - 1 - test_random(&seed, reach)] =
                likely[test_random(&seed, COUNT_OF(likely))];
        }
        outcomes[exercise(bytes, file->size)]++;
    }
    assert_true(outcomes[GF_OK] > 1000 && outcomes[GF_ERR_CORRUPT] > 1000);
}

TEST(bad_headers) {
    raw_file(&world, "a", "XNBw\3\0\x0B\0\0\0\0", 11);
    assert_refused("a", GF_ERR_UNSUPPORTED, "'a': byte 4: format version 3");
    raw_file(&world, "a", "XNBw\5\xC0\x0B\0\0\0\0", 11);
    assert_refused("a", GF_ERR_UNSUPPORTED, "KNI");
    raw_file(&world, "a", "XNBw\5\0\xFF\xFF\xFF\xFF\0", 11);
    assert_refused("a", GF_ERR_CORRUPT, "it has 11 of its 4294967295 bytes");
    for (int flag = 0x40; flag <= 0x80; flag *= 2) {
        put(raw_file(&world, "a", "XNBw\5", 5), "bi in", flag, 0, 200 << 20, 100);
        assert_refused("a", GF_ERR_CORRUPT, "LZ");
        put(raw_file(&world, "a", "XNBw\5", 5), "bi in", flag, 0, 300 << 20, 100);
        assert_refused("a", GF_ERR_LIMIT, "max_file_size");
    }
    assert_true(heap.peak_bytes < 4096);
}

/* The sample "count" less `cut` bytes, as "a": one LZX stored block, or one run of LZ4 literals. */
static File *compress_count(int flag, int cut) {
    const File *plain = sample("count");
    int size = (int)plain->size - 10 - cut, padded = size + size % 2;
    File *file = put(raw_file(&world, "a", "XNBw\5", 5), "bi i", flag, 0, size);
    if (flag == 0x80) {
        put(file, "bbbbb hh iii", 0xFF, 0, size, 0, 16 + padded, 3 << 12, size << 4, 1, 1, 1);
    } else {
        put(file, "bb", 0xF0, size - 15);
    }
    size_t start = file->size;
    put(file, "n", flag == 0x80 ? padded : size);
    memcpy(file->data + start, plain->data + 10, (size_t)size);
    return file;
}

static void check_compression(int flag) {
    File *file = compress_count(flag, 0);
    if (!count_load(content, "a") && gf_content_error(content)->code == GF_ERR_UNSUPPORTED) {
        skip();
    }
    gf_content_unload_all(content);
    starve("a", false);
    assert_int_equal(*count_load(content, "a"), -7);
    gf_content_unload_all(content);
    for (size_t size = file->size - 2; size > 0; size--) {
        set_size(file, size);
        assert_refused("a", GF_ERR_CORRUPT, ": byte ");
    }
    compress_count(flag, 2);
    assert_refused("a", GF_ERR_CORRUPT, "byte 51 after decompression, i32: the file ends after 2");
}

TEST(lzx_files) {
    check_compression(0x80);
}

TEST(lz4_files) {
    check_compression(0x40);
}

TEST(a_reader_index_past_the_manifest) {
    put(new_file(&world, "a", "Shapes.TriangleTypeReader", 0), "vv", 1, 2);
    assert_refused("a", GF_ERR_CORRUPT,
                   "'a': byte 43, Triangle.a: reader index 2 is out of range; the file lists 1");
    put(new_file(&world, "a", "Shapes.TriangleTypeReader", 0), "vv", 1, 1);
    assert_refused("a", GF_ERR_WRONG_TYPE, "Triangle.a: the file does not hold vec3");
}

TEST(an_unknown_reader_names_the_entry_to_add) {
    static const char *const cases[][2] = {
        {"My.Maps.TileReader, My", "[content.Tile] reader = \"My.Maps.TileReader\""},
        {"$ReflectiveReader`1[[My.Ship+Gun, My]]", "[content.Gun] class = \"My.Ship+Gun\""},
        {"$EnumReader`1[[My.Mood]]", "[enum.Mood] dotnet = \"My.Mood\""},
        {"$DictionaryReader`2[[System.Int32],[My.Gun[]]]", "[content.Gun] class = \"My.Gun\""},
        {"$ListReader`1[[My.Mood]];$EnumReader`1[[My.Mood, My]]", "[enum.Mood] dotnet = \"My.M"},
        {"$ListReader`1[[My.Moo]];$EnumReader`1[[My.Mood]]", "[content.Moo] class"},
        {"$ModelReader", "[content.GfModel]"},
        {"$ListReader`1[[%Media.Song]]", "[content.GfSong]"},
        {"Bad\033\377Reader", "unknown reader Bad??Reader"},
    };
    GfContentConfig config = suite_config();
    gfi_content_init(content, &config, NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put(new_file(&world, "a", cases[i][0], 0), "v", 1);
        assert_refused("a", GF_ERR_UNKNOWN_READER, cases[i][1]);
    }
}

TEST(bytes_left_over_mean_a_missing_field) {
    put(sample("triangle"), "i", 5);
    assert_refused("triangle", GF_ERR_CORRUPT, "Triangle: 4 bytes are left over");
    put(sample("tex"), "i", 5);
    loaded(gf_texture2d_load(content, "tex"));
    put(sample("lines"), "i", 5);
    loaded(lines_load(content, "lines"));

    /* A game's type counts wherever it lies: as an item, or as a stock asset's tag. */
    put(new_file(&world, "a", "$ListReader`1[[Sample.Slot]]", 0), "vi hv b", 1, 1, 0, 0, 9);
    assert_refused("a", GF_ERR_CORRUPT, "list<Slot>: 1 bytes are left over");
    put(new_file(&world, "a", "$ModelReader;" REFLECTIVE("Item"), 0), "viib vvi i", 1, 0, 0, 0, 2,
        0, 1, 9);
    assert_refused("a", GF_ERR_CORRUPT, "GfModel: 4 bytes are left over");
}

TEST(bytes_past_the_stated_size_are_ignored_unless_missed) {
    File *file = texture_file(&world, "a", 2);
    uint8_t size = file->data[6];
    put(file, "n", 7)->data[6] = size;
    loaded(gf_texture2d_load(content, "a"));
    file->data[6] -= 3;
    assert_int_equal(gf_content_reload(content, "a"), GF_ERR_CORRUPT);
    assert_error(GF_ERR_CORRUPT, "the size at byte 6 leaves out the file's last 10 bytes");
    compress_count(0x80, 0)->data[6] -= 2;
    assert_int_equal(gf_content_reload(content, "a"), GF_ERR_CORRUPT);
    assert_error(GF_ERR_CORRUPT, "past the end of the file; the size at byte 6 leaves out");
}

TEST(fixed_sizes_do_not_overflow) {
    static const char readers[] =
        REFLECTIVE("Scalars") ";$StringReader;$ArrayReader`1[[System.Int16[]]]";
    static const char start[] = "v nb nbb v s";
    put(put(new_file(&world, "a", readers, 0), start, 1, 18, 'x', 32, 0, 0, 0, ""), "vs", 2,
        "abcd");
    assert_refused("a", GF_ERR_LIMIT, "Scalars.code: 4 bytes and a NUL do not fit in string<4>");
    put(put(new_file(&world, "a", readers, 0), start, 1, 18, 'x', 32, 0, 0, 0, ""), "v vi n", 0, 3,
        3, 9);
    assert_refused("a", GF_ERR_LIMIT, "Scalars.grid: 3 items do not fit in an array of 2");
}

TEST(counts_are_checked_before_allocating) {
    put(new_file(&world, "a", "$ListReader`1[[%Vector3]]", 0), "vin", 1, 1 << 30, 24);
    assert_refused("a", GF_ERR_CORRUPT, "a count of 1073741824 is more than the 24 bytes left");
    put(new_file(&world, "a", "$ListReader`1[[Sample.Nothing]]", 0), "vi", 1, -1);
    assert_refused("a", GF_ERR_LIMIT, "4294967295 items are too many");
    put(new_file(&world, "a", "$Int32Reader", 1 << 30), "vi", 1, 0);
    assert_refused("a", GF_ERR_CORRUPT, "the shared resources");
    put(new_file(&world, "a", "$StringReader", 0), "vbbbbb", 1, 255, 255, 255, 255, 255);
    assert_refused("a", GF_ERR_CORRUPT, "a 7-bit number is too long");
    assert_true(heap.peak_bytes < 4096);

    File *file = new_file(&world, "a", "$ListReader`1[[System.Object]]", 0);
    for (int depth = 0; depth < 100; depth++) {
        put(file, "vi", 1, 1000);
    }
    put(file, "n", 1000);
    assert_refused("a", GF_ERR_CORRUPT, "a count of 1000");
    assert_true(heap.peak_bytes < 32768);
}

static void nest_nodes(int depth) {
    File *file = new_file(&world, "deep", NODE_READERS, 0);
    for (int i = 0; i < depth; i++) {
        put(file, "vvvv", 1, 0, 0, 0);
    }
    put(file, "v", 0);
}

TEST(limits) {
    nest_nodes(100000);
    assert_refused("deep", GF_ERR_LIMIT, "Node.child: objects nest deeper than max_depth, 256");
    char readers[1024] = "$ListReader`1[[System.Int32";
    for (int i = 0; i < 17; i++) {
        snprintf(readers + strlen(readers), 8, i < 16 ? "[]" : "]]");
    }
    put(new_file(&world, "a", readers, 0), "vi", 1, 0);
    assert_refused("a", GF_ERR_LIMIT, "collection types nest deeper than 16");

    GfContentConfig config = suite_config();
    config.max_depth = 300;
    restart(&config);
    nest_nodes(300);
    loaded(node_load(content, "deep"));
    config.max_asset_memory = 2000;
    restart(&config);
    assert_refused("deep", GF_ERR_LIMIT, "max_asset_memory, 2000");
    config.max_file_size = 100;
    restart(&config);
    assert_refused("deep", GF_ERR_LIMIT, "max_file_size, 100");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RUN(every_sample_cut_at_every_byte),
        RUN(every_sample_with_every_request_refused),
        RUN(seeded_damage),
        RUN(bad_headers),
        RUN(lzx_files),
        RUN(lz4_files),
        RUN(a_reader_index_past_the_manifest),
        RUN(an_unknown_reader_names_the_entry_to_add),
        RUN(bytes_left_over_mean_a_missing_field),
        RUN(bytes_past_the_stated_size_are_ignored_unless_missed),
        RUN(fixed_sizes_do_not_overflow),
        RUN(counts_are_checked_before_allocating),
        RUN(limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
