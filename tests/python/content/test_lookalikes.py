"""Entries whose reader's name fits other types too, loaded with no type to go by."""

import json

from harness import build, check, generate, gfgen, write

SCHEMA = """
enum.Mood.values = ["Calm", "Wild"]
type.Stat.fields.hp = "i32"
type.Item.fields.extra = "any"
[content]
Codes.is = "list<string<8>>"
Lines.is = "list<string>"
Boxed.is = "array<object<f32>>"
Tags.is = "map<i32, string<4>>"
Stats.is = "list<Stat>"
Moods.is = "list<Mood>"
Item.class = "G.Item"
[task.Pre]
agent = "load"
hooks = ["success"]
"""

SOURCES = {
    "codes": ("Codes", ["ab"]),
    "lines": ("Lines", ["far longer than eight"]),
    "boxed": ("Boxed", [1.5, 2.5]),
    "stats": ("Stats", [{"hp": 7}]),
    "moods": ("Moods", ["Wild"]),
    "tags": ("map<i32, string>", {"1": "far longer than four"}),
}

PROGRAM = r"""
#include <assert.h>
#include <stdio.h>
#include <string.h>
#include "game.h"

void pre_on_success(PreTask *task, void *context) {
    (void)context;
    printf("%s: %s\n", task->data.name, gf_any_type_name(task->data.asset));
}

int main(void) {
    static const char *const names[] = {"codes", "lines", "boxed", "stats", "moods", "tags"};
    GfContent content;
    PreTasks tasks;
    game_content_init(&content, &(GfContentConfig){.root = "packed"});
    pre_tasks_init(&tasks, &(GfTasksConfig){.no_threads = true});
    for (int i = 0; i < 6; i++) {
        pre_tasks_load(&tasks, &content, names[i], 0, 0);
    }
    while (pre_tasks_progress(&tasks).fraction < 1) {
        pre_tasks_update(&tasks, 0, 0);
    }
    assert(lines_load(&content, "lines")->items[0].size == 21);
    assert(boxed_load(&content, "boxed")->items[1] == 2.5f);
    assert(stats_load(&content, "stats")->items[0].hp == 7);
    assert(moods_load(&content, "moods")->items[0] == MOOD_WILD);
    assert(gf_content_stats(&content).assets == 6);

    /* The guess was Lines, so the file is read once more, and both go by one name. */
    Codes *codes = codes_load(&content, "codes");
    assert(strcmp(codes->items[0], "ab") == 0 && codes_load(&content, "codes") == codes);
    assert(strcmp(gf_content_name(&content, codes), "codes") == 0);
    assert(gf_content_reload(&content, "codes") == GF_OK);
    assert(gf_content_reload_all(&content) == GF_OK && gf_content_stats(&content).assets == 7);
    assert(!item_load(&content, "codes") && gf_content_error(&content)->code == GF_ERR_WRONG_TYPE);
    assert(gf_content_unload(&content, "codes") == GF_OK && gf_content_stats(&content).assets == 5);

    assert(gf_any_count(item_load(&content, "item")->extra) == 1);
    assert(gf_any_string(gf_any_item(item_load(&content, "item")->extra, 0))->size == 2);
    pre_tasks_destroy(&tasks);
    gf_content_destroy(&content);
}
"""


def test_each_loads_in_the_background_and_takes_over_no_other(tmp_path):
    generated = generate(tmp_path, SCHEMA)
    for name, (type_name, value) in SOURCES.items():
        write(tmp_path / f"sources/{name}.json", json.dumps({"$type": type_name, "$value": value}))
    item = {"$type": "Item", "extra": {"$type": "map<i32, string>", "$value": {"1": "ab"}}}
    write(tmp_path / "sources/item.json", json.dumps(item))
    packed = gfgen("pack", "game.toml", "sources", "-o", "packed", cwd=tmp_path)
    assert packed.returncode == 0, packed.stderr
    assert check([build(generated, PROGRAM, "-pthread")], cwd=tmp_path).splitlines() == [
        "codes: list<string>",
        "lines: list<string>",
        "boxed: array<object<f32>>",
        "stats: list<Stat>",
        "moods: list<Mood>",
        "tags: map<i32, string>",
    ]
