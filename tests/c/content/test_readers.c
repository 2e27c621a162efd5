/* Generated readers, `any`, and two schemas on one manager. */
#include "other.h"
#include "suite.h"

bool ot_score_on_load(OtScore *value, void *context) {
    (void)context;
    *value *= 2;
    return true;
}

TEST(every_kind_of_field) {
    const Scalars *it = loaded(scalars_load(content, "scalars"));
    assert_true(it->flag && it->tiny == -100 && it->letter == 0x20AC);
    assert_true(it->real == (double)-0.1); /* The cast drops x87's extra precision. */
    assert_true(it->wide == UINT64_C(18000000000000000000));
    assert_true(it->money.low == 123456789 && it->money.middle == 2 && it->money.high == 3);
    assert_true(it->money.scale == 4 && it->money.negative);
    assert_true(it->span.ticks == -15000000 && it->when.ticks == 99 && it->when.kind == 1);
    assert_int_equal(it->small, 200);
    assert_true(it->maybe.has_value && it->maybe.value.y == 2);
    assert_string_equal(it->text.data, "h\303\251");
    assert_int_equal(it->text.size, 3);
    assert_string_equal(it->bare_text.data, "bare");
    assert_string_equal(it->code, "abc");
    assert_memory_equal(it->grid, ((int16_t[]){-1, 2, 3, 0}), sizeof it->grid);
    assert_int_equal(it->blob.size, 3);
    assert_memory_equal(it->blob.data, "\0\1\2", 3);
    assert_true(it->curve->post_loop == GF_CURVE_LOOP_LINEAR && it->curve->keys.count == 1);
    assert_true(it->curve->keys.items->tangent_out == 7 && it->curve->keys.items->continuity == 1);
    assert_true(it->frustum->matrix.m[15] == 16);
    assert_true(it->speed == 2.5F && it->cursor == NULL);
}

TEST(hand_written_layouts) {
    const Triangle *triangle = loaded(triangle_load(content, "triangle"));
    assert_vec3(triangle->a, 1);
    assert_vec3(triangle->c, 7);
    const Level *level = loaded(level_load(content, "maps/level"));
    assert_ptr_equal(level->sky, gf_texture2d_load(content, "tex"));
    assert_ptr_equal(gf_any_i32(level->extra), count_load(content, "count"));
    assert_int_equal(level->points.count, 1);
    assert_vec3(level->points.items[0], 1);
}

/* The manifest has no Int32Reader, and lists an unknown reader that no index selects. */
TEST(collections_with_nulls_and_subclasses) {
    Bag *bag = loaded(bag_load(content, "bag"));
    assert_int_equal(bag->items.count, 3);
    assert_string_equal(bag->items.items[0]->name.data, "rope");
    assert_null(item_as_weapon(bag->items.items[0]));
    assert_null(bag->items.items[1]);
    assert_null(item_as_weapon(NULL));
    const Weapon *axe = loaded(item_as_weapon(bag->items.items[2]));
    assert_true(axe->base.id == 2 && axe->element == KIND_FIRE && axe->damage == 7.5F);
    assert_true(bag->jagged.count == 3 && bag->jagged.items[0].items[1] == 2);
    assert_null(bag->jagged.items[1].items);
    assert_true(bag->jagged.items[2].items && bag->jagged.items[2].count == 0);
    assert_null(game_string_item_map_find(&bag->by_name, "none")->value);
    assert_true(bag->holes.items[0].value == 42 && !bag->holes.items[1].has_value);
    assert_true(gf_any_vec2(bag->boxed)->y == 9);
    assert_null(gf_any_vec3(bag->boxed));
    assert_null(item_from_any(bag->boxed));
}

TEST(shared_references_in_structs_and_cycles) {
    const Slot *slots = ((Bag *)loaded(bag_load(content, "bag")))->slots.items;
    assert_ptr_equal(slots[0].item, slots[2].item);
    assert_null(slots[1].item);
    assert_int_equal(item_as_weapon(slots[0].item)->element, KIND_ICE);
    const Node *b = ((Node *)loaded(node_load(content, "ring")))->next->next;
    assert_string_equal(b->name.data, "b");
    assert_ptr_equal(b->next->next, b);
    File *file = new_file(&world, "mixed", REFLECTIVE("Node") ";" REFLECTIVE("Slot"), 2);
    put(file, "vvvvv vvvvv vhv", 1, 0, 1, 0, 0, 1, 0, 0, 0, 0, 2, 0, 1);
    assert_refused("mixed", GF_ERR_WRONG_TYPE, "Slot.item: the shared resource is Node, not Item");
}

TEST(a_subclass_loads_as_its_base_only) {
    put(new_file(&world, "axe", REFLECTIVE("Weapon"), 0), "vviif", 1, 0, 2, 7, 1.0);
    put(new_file(&world, "old", "$ReflectiveReader`1[[Old.Item]]", 0), "vvi", 1, 0, 2);
    Item *axe = loaded(item_load(content, "axe"));
    assert_ptr_equal(weapon_load(content, "axe"), axe);
    assert_null(weapon_load(content, "old"));
    assert_error(GF_ERR_WRONG_TYPE, "holds Item, not Weapon");
    assert_null(item_as_weapon(loaded(item_load(content, "old"))));
}

TEST(a_custom_reader) {
    const Path *path = loaded(path_load(content, "path"));
    assert_true(path->steps.count == 2 && path->steps.items[1] == 300 && path->start.count == 6);
    assert_string_equal(path->start.item->name.data, "key");
    assert_ptr_equal(item_from_any(path->owner), path->start.item);
    put(new_file(&world, "far", "Sample.PathReader", 0), "viv", 1, 1, 70000);
    assert_refused("far", GF_ERR_CORRUPT, "'far': byte 42, Path.steps: step 70000 is too long");
}

TEST(roots_that_are_not_classes) {
    const Lines *lines = loaded(lines_load(content, "lines"));
    assert_string_equal(lines->items[0].data, "one");
    assert_null(lines->items[1].data);
    assert_string_equal(lines->items[2].data, "");
    assert_int_equal(*count_load(content, "count"), -7);
    assert_int_equal(nothings_load(content, "nothings")->count, 1000);
    put(new_file(&world, "kind", "$EnumReader`1[[Sample.Kind]]", 0), "vi", 1, -2);
    assert_int_equal(*kind_from_any(gf_content_load_any(content, "kind")), KIND_ICE);
    put(new_file(&world, "null", "", 0), "v", 0);
    assert_refused("null", GF_ERR_NULL_ASSET, "holds null");
}

TEST(collections_that_no_schema_lists) {
    GfAny map = gf_content_load_any(content, "loose");
    assert_int_equal(gf_content_reload(content, "loose"), GF_OK);
    assert_string_equal(gf_any_type_name(map), "map<Kind, list<optional<Slot>>>");
    assert_int_equal(gf_any_count(map), 2);
    assert_int_equal(*kind_from_any(gf_any_key(map, 1)), KIND_ICE);
    assert_int_equal(gf_any_kind(gf_any_item(map, 1)), GF_ANY_NULL);
    assert_int_equal(gf_any_kind(gf_any_item(map, 2)), GF_ANY_NULL);
    GfAny list = gf_any_item(map, 0);
    assert_int_equal(slot_from_any(gf_any_item(gf_any_item(list, 0), 0))->count, 5);
    assert_int_equal(gf_any_count(gf_any_item(list, 1)), 0);
    assert_string_equal(gf_any_string(gf_any_item(gf_content_load_any(content, "lines"), 0))->data,
                        "one");
}

TEST(arrays_of_several_axes) {
    GfAny grid = gf_any_item(gf_content_load_any(content, "grids"), 0);
    size_t rank;
    const uint32_t *extents = loaded(gf_any_extents(grid, &rank));
    assert_true(rank == 2 && extents[0] == 3 && extents[1] == 2 && gf_any_count(grid) == 6);
    assert_int_equal(*gf_any_i16(gf_any_item(grid, 5)), 6);
    assert_true(!gf_any_extents(gf_any_item(grid, 5), &rank) && rank == 0);
    File *file = new_file(&world, "vast", "$MultiArrayReader`1[[System.Byte]]", 0);
    put(file, "v iiiii", 1, 4, 65536, 65536, 65536, 65536);
    assert_refused("vast", GF_ERR_CORRUPT, "more than the 0 bytes left");
}

TEST(assemblies_do_not_matter) {
    static const char *const readers[] = {
        "$ArrayReader`1[[System.String, mscorlib, Version=2.0.0.0, Culture=neutral]];$StringReader",
        "$ArrayReader`1[[System.String, System.Private.CoreLib, Version=8.0.0.0]];$StringReader",
        "$ArrayReader`1[[System.String]], MonoGame.Framework, Version=3.8.4.0;$StringReader, FNA",
        "$ArrayReader`1[[ System.String ,mscorlib ] ] , FNA;$StringReader ",
    };
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        put(new_file(&world, "a", readers[i], 0), "vivs", 1, 1, 2, "x");
        assert_string_equal(((Lines *)loaded(lines_load(content, "a")))->items->data, "x");
        gf_content_unload_all(content);
    }
    const char *spaced = "$DictionaryReader`2[[System.Byte, a], [System.Int32, a]]";
    put(new_file(&world, "a", spaced, 0), "vi", 1, 0);
    assert_string_equal(gf_any_type_name(gf_content_load_any(content, "a")), "map<u8, i32>");
}

TEST(large_arrays_are_aligned_and_not_copied) {
    for (int padding = 0; padding < 8; padding++) {
        File *file =
            put(new_file(&world, "big", "$ListReader`1[[%Vector3]]", padding), "vi", 1, 100000);
        for (int i = 0; i < 300000; i++) {
            put(file, "f", (double)i);
        }
        for (int i = 0; i < padding; i++) {
            put(file, "v", 0); /* Null shared resources shift the list against the buffer's end. */
        }
        const Points *points = loaded(points_load(content, "big"));
        assert_int_equal((uintptr_t)points->items % _Alignof(GfVec3), 0);
        assert_vec3(points->items[0], 0);
        assert_vec3(points->items[99999], 299997);
        /* A big-endian machine needs one copy, in its own byte order. */
        size_t copies = *(const uint8_t *)&(const uint16_t){1} == 1 ? 0 : 1;
        assert_true(heap.peak_bytes < (1 + copies) * file->size + file->size / 10);
        gf_content_unload_all(content);
    }
}

TEST(objects_share_a_few_allocations) {
    File *file = new_file(&world, "many", "$ArrayReader`1[[System.String]];$StringReader", 0);
    put(file, "vi", 1, 50000);
    for (int i = 0; i < 50000; i++) {
        put(file, "vs", 2, "some text");
    }
    loaded(lines_load(content, "many"));
    assert_in_range(heap.requests, 1, 8);
}

TEST(two_schemas_share_a_manager) {
    put(new_file(&world, "points", "$ListReader`1[[%Vector3]]", 0), "vifff", 1, 1, 1.0, 2.0, 3.0);
    put(new_file(&world, "labels", "$ListReader`1[[Other.Label]]", 0), "viii", 1, 2, 8, 9);
    put(new_file(&world, "spots", "$ListReader`1[[%Vector2]]", 0), "viff", 1, 1, 1.0, 2.0);
    put(new_file(&world, "score", "$UInt16Reader", 0), "vh", 1, 21);
    assert_refused("labels", GF_ERR_UNKNOWN_READER, "[content.Label] class = \"Other.Label\"");
    assert_int_equal(ot_other_content_register(content), GF_OK);
    assert_int_equal(ot_other_content_register(content), GF_OK);

    assert_ptr_equal(loaded(points_load(content, "points")), ot_points_load(content, "points"));
    const Label *label = ot_label_from_any(gf_any_item(gf_content_load_any(content, "labels"), 1));
    assert_true(label->id == 9 && label->size == 12 && !label->unlisted);
    const OtSpots *spots = loaded(ot_spots_load(content, "spots"));
    assert_true(spots->items->y == 2 && (uintptr_t)spots->items % 8 == 0);
    assert_int_equal(*gf_any_u16(gf_content_load_any(content, "score")), 42);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RUN(every_kind_of_field),
        RUN(hand_written_layouts),
        RUN(collections_with_nulls_and_subclasses),
        RUN(shared_references_in_structs_and_cycles),
        RUN(a_subclass_loads_as_its_base_only),
        RUN(a_custom_reader),
        RUN(roots_that_are_not_classes),
        RUN(collections_that_no_schema_lists),
        RUN(arrays_of_several_axes),
        RUN(assemblies_do_not_matter),
        RUN(large_arrays_are_aligned_and_not_copied),
        RUN(objects_share_a_few_allocations),
        RUN(two_schemas_share_a_manager),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
