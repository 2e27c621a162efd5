"""What a load must get right where features meet."""

import pytest

from crafted_saves import decoded, encoded
from harness import build, check, generate, write
from packing import pack

HEADER = """
    #include <stdint.h>
    typedef struct Value { union { int32_t whole; float real; }; int32_t unlisted; } Value;
"""
CONTENT = """
    [type.Book.fields]
    codes = { type = "asset<Codes>", folder = "" }
    [content]
    Book.reader = "Sample.BookReader"
    Codes.is = "list<string<8>>"
    Lines.is = "list<string>"
"""
SCHEMA = f"""
    {CONTENT}
    [type.Gun.fields]
    ammo = {{ type = "i32", default = 5 }}
    model = {{ type = "ptr<u8>", keep = true, saved = false }}
    [type.Enemy.fields]
    gun = "optional<Gun>"
    [cache.Enemy]
    hooks = ["create", "destroy"]

    [type.Value]
    header = "value.h"
    partial = true
    fields = {{ whole = "i32", real = "f32" }}
    [pool.Value]

    [type.Sign.fields]
    codes = "asset<Codes>"
    [pool.Sign]
    hooks = ["release"]

    [type.Mote.fields]
    x = "f32"
    [pool.Mote]
    layout = "soa"

    [task.Preload]
    agent = "load"

    [type.Job]
    [task.Job]
    agents = 3
    max_agents = 4

    [state.World.fields]
    chosen = "handle<Value>"
    enemies = "cache<Enemy>"
    values = "pool<Value>"
    signs = "pool<Sign>"
    motes = "pool<Mote>"
    jobs = "tasks<Job>"
"""
MAIN = """
    #include <assert.h>
    #include <stdlib.h>
    #include <string.h>

    #include "game.h"

    static GfContent content;
    static World world;

    bool enemy_on_create(Enemy *enemy, void *parent, void *context) {
        (void)parent, (void)context;
        enemy->gun.value.model = malloc(1);
        return enemy->gun.value.model;
    }

    void enemy_on_destroy(Enemy *enemy, void *context) {
        (void)context;
        assert(enemy->gun.value.model);
        free(enemy->gun.value.model);
    }

    void sign_on_release(Sign *sign, void *context) {
        (void)context;
        gf_content_unload(&content, gf_content_name(&content, sign->codes));
    }

    GfStart job_agent_start(JobAgent *agent, JobTask *task) {
        (void)agent, (void)task;
        return GF_START_DONE;
    }

    void job_agent_update(JobAgent *agent, JobTask *task, float dt, float real_dt) {
        (void)agent, (void)task, (void)dt, (void)real_dt;
    }

    static void set_up(void) {
        assert(!world_init(&world, &(GfStateConfig){.content = &content}));
    }

    static void save(void) {
        assert(!world_save_file(&world, "world.sav", NULL));
    }

    static void load(void) {
        assert(!world_load_file(&world, "world.sav", NULL));
    }

    static void kept_field_in_an_optional(void) {
        assert(!enemy_cache_add(&world.enemies, "bat", NULL));
        Enemy *enemy = enemy_cache_get(&world.enemies, "bat");
        EnemyHandle handle = enemy_cache_handle(&world.enemies, enemy);
        enemy->gun.has_value = true;
        enemy->gun.value.ammo = 2;
        save();
        load();
        enemy = enemy_cache_resolve(&world.enemies, handle);
        assert(enemy->gun.has_value && enemy->gun.value.ammo == 2 && enemy->gun.value.model);
    }

    static void member_beside_a_union(void) {
        Value *value = value_acquire(&world.values);
        world.chosen = value_handle(&world.values, value);
        *value = (Value){.whole = 3, .unlisted = 99};
        save();
        load();
        value = value_resolve(&world.values, world.chosen);
        assert(value->whole == 3 && value->unlisted == 0);
    }

    static void save_a_sign(void) {
        sign_acquire(&world.signs)->codes = codes_load(&content, "codes");
        save();
    }

    static void load_the_sign(void) {
        Sign *sign;
        load();
        assert(sign_pool_list(&world.signs, &sign, 1) == 1);
        assert(gf_content_name(&content, sign->codes) && !strcmp(sign->codes->items[0], "ab"));
    }

    static void asset_that_an_old_object_unloads(void) {
        save_a_sign();
        load_the_sign();
    }

    static void asset_whose_file_is_loaded_as_another_type(void) {
        save_a_sign();
        assert(!world_clear(&world));
        assert(!strstr(gf_any_type_name(gf_content_load_any(&content, "codes")), "8"));
        load_the_sign();
        assert(gf_content_stats(&content).assets == 2);
    }

    static void asset_that_a_cancelled_background_load_held(void) {
        PreloadTasks tasks;
        save_a_sign();
        assert(!world_clear(&world));
        assert(!preload_tasks_init(&tasks, &(GfTasksConfig){.no_threads = true}));
        preload_tasks_set_budget(&tasks, 0);
        assert(preload_tasks_load(&tasks, &content, "book", 0, 0));
        while (!gf_content_stats(&content).assets) {
            preload_tasks_update(&tasks, 0, 0);
        }
        assert(gf_content_stats(&content).pinned == 0);
        load_the_sign();
        preload_tasks_destroy(&tasks);
        assert(gf_content_stats(&content).assets == 1);
    }

    static void dependency_of_a_pinned_asset_gains_no_pin(void) {
        sign_acquire(&world.signs)->codes = book_load(&content, "book")->codes;
        save();
        load_the_sign();
        assert(gf_content_stats(&content).pinned == 1);
    }

    static void peak(void) {
        Value *values[9];
        assert(value_acquire_many(&world.values, values, 9) == 9);
        assert(mote_acquire_many(&world.motes, NULL, 9) == 9);
        for (size_t i = 0; i < 8; i++) {
            value_release(&world.values, values[i]);
            mote_release_at(&world.motes, 0);
        }
        save();
        world_destroy(&world);
        set_up();
        load();
        assert(value_pool_stats(&world.values).peak == 9);
        assert(mote_pool_stats(&world.motes).peak == 9);
    }

    static void save_a_handle(void) {
        world.chosen = value_handle(&world.values, value_acquire(&world.values));
        save();
    }

    static void handle_stays_stale(void) {
        load();
        assert(value_acquire(&world.values) && !value_resolve(&world.values, world.chosen));
    }

    static void agents_are_at_the_most(void) {
        load();
        assert(job_tasks_counts(&world.jobs).agents == 4);
    }

    #define STEP(name) if (!strcmp(arguments[count - 1], #name)) name(), ran = true

    int main(int count, char **arguments) {
        bool ran = false;
        assert(!game_content_init(&content, &(GfContentConfig){.root = "../out"}));
        set_up();
        STEP(kept_field_in_an_optional);
        STEP(member_beside_a_union);
        STEP(asset_that_an_old_object_unloads);
        STEP(asset_whose_file_is_loaded_as_another_type);
        STEP(asset_that_a_cancelled_background_load_held);
        STEP(dependency_of_a_pinned_asset_gains_no_pin);
        STEP(peak);
        STEP(save_a_handle);
        STEP(handle_stays_stale);
        STEP(agents_are_at_the_most);
        world_destroy(&world);
        gf_content_destroy(&content);
        return !ran;
    }
"""


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corners")
    sources = {
        "codes.json": {"$type": "Codes", "$value": ["ab"]},
        "book.json": {"$type": "Book", "codes": "codes"},
    }
    pack(folder, sources, schema=CONTENT)
    write(folder / "game/value.h", HEADER)
    return build(generate(folder / "game", SCHEMA), MAIN, "-pthread")


def play(program, step):
    check([program, step], cwd=program.parent)


@pytest.mark.parametrize(
    "step",
    [
        "kept_field_in_an_optional",
        "member_beside_a_union",
        "asset_that_an_old_object_unloads",
        "asset_whose_file_is_loaded_as_another_type",
        "asset_that_a_cancelled_background_load_held",
        "dependency_of_a_pinned_asset_gains_no_pin",
        "peak",
    ],
)
def test_a_load_gets_it_right(program, step):
    play(program, step)


def saved_fields(program):
    play(program, "save_a_handle")
    return decoded((program.parent / "world.sav").read_bytes())["fields"]


def test_a_handle_to_a_member_that_the_save_lacks_stays_stale(program):
    fields = saved_fields(program)
    del fields["values"]
    (program.parent / "world.sav").write_bytes(encoded(fields))
    play(program, "handle_stays_stale")


def test_new_first_agents_stop_at_max_agents(program):
    fields = saved_fields(program)
    fields["jobs"]["first_agents"] = 1
    (program.parent / "world.sav").write_bytes(encoded(fields))
    play(program, "agents_are_at_the_most")
