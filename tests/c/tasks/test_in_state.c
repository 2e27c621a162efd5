/* A task pool as a member of a state: in snapshots, checksums and saves. */
#include <string.h>

#include "camp.h"
#include "gf_crc.h"
#include "later_camp.h"
#include "support.h"

enum { FRAMES = 600, HISTORY = 8, MOST_TASKS = 4096 };

static struct Fixture {
    Camp camp;
    TestHeap heap;
    GfSave save;
    void (*on_tent_destroy)(Camp *camp);
} the;

/* Everything that a hook sees goes into the story, so two games agree only if all of it did. */
static void tell(Camp *camp, uint64_t value) {
    camp->story = (camp->story ^ value) * UINT64_C(0x100000001B3);
}

static void tell_of(Camp *camp, const ChoreTask *task) {
    tell(camp, chore_task_handle_bits(task->handle));
    tell(camp, task->tag + (uint64_t)task->priority + (uint64_t)task->data.steps);
}

static void add_chore(Camp *camp) {
    int32_t priority = (int32_t)test_random(&camp->seed, 5) - 2;
    uint64_t tag = test_random(&camp->seed, 4);
    float seconds = (float)test_random(&camp->seed, 40) / 64;
    ChoreTask *task = test_random(&camp->seed, 3)
                          ? chore_tasks_add(&camp->chores, priority, tag)
                          : chore_tasks_add_delayed(&camp->chores, seconds, priority, tag);
    assert_non_null(task);
    task->data.steps = (int32_t)test_random(&camp->seed, 6);
    task->failed = test_random(&camp->seed, 8) == 0;
}

GfStart chore_agent_start(ChoreAgent *agent, ChoreTask *task) {
    static const GfStart answers[] = {GF_START_RESUME, GF_START_RESUME, GF_START_RESUME,
                                      GF_START_DONE,   GF_START_WAIT,   GF_START_STOP};
    Camp *camp = agent->context;
    tell(camp, agent->index << 16 | agent->state.chores++);
    tell_of(camp, task);
    return answers[test_random(&camp->seed, COUNT_OF(answers))];
}

void chore_agent_update(ChoreAgent *agent, ChoreTask *task, float dt, float real_dt) {
    (void)dt, (void)real_dt;
    Camp *camp = agent->context;
    assert_ptr_equal(agent->task, task);
    tell(camp, agent->index);
    tell_of(camp, task);
    task->done = task->data.steps-- == 0;
    if (test_random(&camp->seed, 9) == 0) {
        add_chore(camp);
    }
}

void chore_agent_reset(ChoreAgent *agent, ChoreTask *task) {
    tell_of(agent->context, task);
}

void chore_task_on_finish(ChoreTask *task, GfOutcome outcome, void *context) {
    tell(context, outcome);
    tell_of(context, task);
}

GfStart song_agent_start(SongAgent *agent, SongTask *task) {
    (void)agent, (void)task;
    return GF_START_RESUME;
}

void song_agent_update(SongAgent *agent, SongTask *task, float dt, float real_dt) {
    (void)agent, (void)dt, (void)real_dt;
    task->data.verse++;
}

GfStart later_chore_agent_start(LaterChoreAgent *agent, LaterChoreTask *task) {
    (void)agent, (void)task;
    return GF_START_RESUME;
}

void later_chore_agent_update(LaterChoreAgent *agent, LaterChoreTask *task, float dt,
                              float real_dt) {
    (void)dt, (void)real_dt;
    task->data.steps = agent->state.skill;
}

void tent_on_destroy(Tent *tent, void *context) {
    (void)tent;
    if (the.on_tent_destroy) {
        the.on_tent_destroy(context);
    }
}

static void play_frame(Camp *camp) {
    static ChoreTask *listed[MOST_TASKS];
    ChoreTasks *chores = &camp->chores;
    uint32_t roll = test_random(&camp->seed, 100);
    for (uint32_t count = roll < 2 ? 300 : roll % 3; count > 0; count--) {
        add_chore(camp);
    }
    size_t total = chore_tasks_list(chores, listed, MOST_TASKS);
    assert_in_range(total, 0, MOST_TASKS);
    roll = test_random(&camp->seed, 100);
    if (roll < 30 && total) {
        chore_tasks_remove(chores, listed[test_random(&camp->seed, (uint32_t)total)]->handle);
    } else if (roll < 36) {
        tell(camp, chore_tasks_remove_tag(chores, roll % 4));
    } else if (roll < 38) {
        assert_int_equal(roll % 2 ? camp_clear(camp) : chore_tasks_shutdown(chores), GF_OK);
    } else if (roll < 40) {
        assert_int_equal(chore_tasks_add_agent(chores), GF_OK);
    }
    chore_tasks_set_paused(chores, roll > 90);
    /* The short step leaves a fraction on the clock of the delays. */
    assert_int_equal(chore_tasks_update(chores, roll % 2 ? 1.0f / 60 : 1e-6f, 0), GF_OK);
}

static void init_camp(Camp *camp) {
    GfStateConfig config = {test_allocator(&the.heap), test_report, .context = camp};
    assert_int_equal(camp_init(camp, &config), GF_OK);
}

static int set_up(void **state) {
    (void)state;
    memset(&the, 0, sizeof the);
    init_camp(&the.camp);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    the.on_tent_destroy = NULL;
    camp_destroy(&the.camp);
    gf_save_destroy(&the.save);
    return the.heap.blocks || test_reports.count;
}

static void a_game_that_rolls_back_ends_as_one_that_never_did(void **state) {
    (void)state;
    CampSnapshot history[HISTORY] = {0};
    Camp steady;
    uint64_t seed = 5;
    init_camp(&steady);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        assert_int_equal(camp_snapshot(&the.camp, &history[frame % HISTORY]), GF_OK);
        the.camp.seed++; /* A wrong prediction. */
        play_frame(&the.camp);
        uint32_t from = frame - test_random(&seed, frame < HISTORY ? frame + 1 : HISTORY);
        size_t requests = the.heap.requests;
        assert_int_equal(camp_restore(&the.camp, &history[from % HISTORY]), GF_OK);
        assert_int_equal(the.heap.requests, requests);
        for (; from <= frame; from++) {
            play_frame(&the.camp);
        }
        play_frame(&steady);
        assert_int_equal(the.camp.story, steady.story);
        assert_int_equal(camp_checksum(&the.camp), camp_checksum(&steady));
    }
    camp_destroy(&steady);
    for (size_t i = 0; i < HISTORY; i++) {
        camp_snapshot_destroy(&history[i]);
    }
}

static void a_game_that_is_saved_and_loaded_ends_as_one_that_never_was(void **state) {
    (void)state;
    Camp steady;
    GfSave again = {0};
    uint64_t all_saves = 0;
    init_camp(&steady);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        play_frame(&the.camp);
        play_frame(&steady);
        assert_int_equal(camp_save(&the.camp, &the.save, NULL), GF_OK);
        camp_destroy(&the.camp);
        init_camp(&the.camp);
        assert_int_equal(camp_load(&the.camp, the.save.data, the.save.size, NULL), GF_OK);
        assert_int_equal(camp_checksum(&the.camp), camp_checksum(&steady));
        assert_int_equal(camp_save(&steady, &again, NULL), GF_OK);
        assert_int_equal(again.size, the.save.size);
        assert_memory_equal(again.data, the.save.data, again.size);
        for (size_t i = 0; i < again.size; i++) {
            all_saves = all_saves * 31 + ((const uint8_t *)again.data)[i];
        }
    }
    assert_int_equal(all_saves, UINT64_C(0x78318CEC53FA175C)); /* The same on every platform. */
    gf_save_destroy(&again);
    camp_destroy(&steady);
}

/* Leaves two tasks working, one waiting and one delayed, and lists them in that order. */
static void add_one_of_each(ChoreTask *listed[4]) {
    ChoreTasks *chores = &the.camp.chores;
    while (chore_tasks_counts(chores).working_agents != 2 ||
           chore_tasks_list(chores, NULL, 0) != 2) {
        chore_tasks_remove_all(chores);
        chore_tasks_add(chores, 0, 1);
        chore_tasks_add(chores, 0, 2);
        chore_tasks_update(chores, 0, 0);
    }
    chore_tasks_add(chores, -4, 3);
    chore_tasks_add_delayed(chores, 9, 0, 4);
    assert_int_equal(chore_tasks_list(chores, listed, 4), 4);
}

static void the_checksum_sees_each_saved_part_and_no_other(void **state) {
    (void)state;
    ChoreTask *tasks[4];
    add_one_of_each(tasks);
    uint64_t before = camp_checksum(&the.camp);
    for (size_t i = 0; i < COUNT_OF(tasks); i++) {
        ChoreTask *task = tasks[i];
        void *parts[] = {&task->tag, &task->done, &task->failed, &task->data.steps,
                         task->data.note};
        for (size_t part = 0; part < COUNT_OF(parts); part++) {
            *(unsigned char *)parts[part] ^= 1;
            assert_int_not_equal(camp_checksum(&the.camp), before);
            *(unsigned char *)parts[part] ^= 1;
        }
        task->user = task;
        task->data.note[5] = 'x';
    }
    song_tasks_add(&the.camp.songs, 0, 0);
    assert_int_equal(camp_checksum(&the.camp), before);
    chore_tasks_set_paused(&the.camp.chores, true);
    assert_int_not_equal(camp_checksum(&the.camp), before);
}

static void a_load_that_runs_out_of_memory_changes_nothing(void **state) {
    (void)state;
    while (chore_tasks_counts(&the.camp.chores).delayed_tasks < 300) {
        add_chore(&the.camp);
    }
    chore_tasks_update(&the.camp.chores, 0, 0);
    assert_int_equal(camp_save(&the.camp, &the.save, NULL), GF_OK);
    uint64_t saved = camp_checksum(&the.camp);
    add_chore(&the.camp);
    uint64_t before = camp_checksum(&the.camp);
    size_t refusals = 0, blocks = the.heap.blocks;
    for (;; refusals++) {
        the.heap.refuse_at = the.heap.requests + refusals + 1;
        GfResult result = camp_load(&the.camp, the.save.data, the.save.size, NULL);
        if (result == GF_OK) {
            break;
        }
        assert_int_equal(result, GF_ERR_OUT_OF_MEMORY);
        assert_int_equal(camp_checksum(&the.camp), before);
        assert_int_equal(the.heap.blocks, blocks);
    }
    assert_true(refusals >= 8);
    assert_int_equal(camp_checksum(&the.camp), saved);
}

/* Saves, sets one byte of the short typed array under `key`, repairs the CRC, and loads. */
static void assert_damage_is_refused(const char *key, size_t at, uint8_t value, const char *cause) {
    enum { ARRAY_HEAD = 3, CRC_BYTES = 4 };
    assert_int_equal(camp_save(&the.camp, &the.save, NULL), GF_OK);
    uint8_t *bytes = (uint8_t *)the.save.data;
    size_t body = the.save.size - CRC_BYTES, length = strlen(key), found = 0;
    while (memcmp(bytes + found, key, length) != 0) {
        assert_true(++found + length < body);
    }
    bytes[found + length + ARRAY_HEAD + at] = value;
    uint32_t crc = gfi_crc32(bytes, body);
    for (size_t i = 0; i < CRC_BYTES; i++) {
        bytes[body + i] = (uint8_t)(crc >> (24 - 8 * i));
    }
    GfError error;
    uint64_t before = camp_checksum(&the.camp);
    assert_int_equal(camp_load(&the.camp, bytes, the.save.size, &error), GF_ERR_CORRUPT);
    assert_contains(error.message, cause);
    assert_int_equal(camp_checksum(&the.camp), before);
}

static void a_task_pool_that_makes_no_sense_is_refused(void **state) {
    (void)state;
    ChoreTask *tasks[4];
    add_one_of_each(tasks);
    uint8_t spare = (uint8_t)chore_tasks_counts(&the.camp.chores).agents;
    assert_int_equal(spare, 2);
    assert_int_equal(chore_tasks_add_agent(&the.camp.chores), GF_OK);
    assert_damage_is_refused("working", 0, 99, "does not exist");
    assert_damage_is_refused("working", 0, spare, "a free agent is repeated, is working");
    assert_damage_is_refused("free_agents", 0, 0, "a free agent is repeated, is working");
    assert_damage_is_refused("done", 3, 2, "no bool");
    assert_damage_is_refused("failed", 0, 2, "no bool");
    assert_damage_is_refused("delays", 7, 0x41, "delay is too long");
}

static void an_unsaved_task_pool_is_restored_and_loads_empty(void **state) {
    (void)state;
    SongTasks *songs = &the.camp.songs;
    SongTaskHandle sung = song_tasks_add(songs, 0, 0)->handle;
    song_tasks_add(songs, 0, 0);
    song_tasks_add_delayed(songs, 1, 0, 0);
    song_tasks_update(songs, 0, 0);
    CampSnapshot snapshot = {0};
    assert_int_equal(camp_snapshot(&the.camp, &snapshot), GF_OK);
    song_tasks_update(songs, 0, 0);
    assert_int_equal(camp_restore(&the.camp, &snapshot), GF_OK);
    assert_int_equal(song_tasks_resolve(songs, sung)->data.verse, 0);
    camp_snapshot_destroy(&snapshot);

    assert_int_equal(camp_save(&the.camp, &the.save, NULL), GF_OK);
    for (int load = 0; load < 2; load++) {
        assert_int_equal(camp_load(&the.camp, the.save.data, the.save.size, NULL), GF_OK);
        assert_int_equal(song_tasks_list(songs, NULL, 0), 0);
        song_tasks_add(songs, 0, 0);
        song_tasks_add_delayed(songs, 1, 0, 0);
        assert_int_equal(song_tasks_list(songs, NULL, 0), 2);
        assert_null(song_tasks_resolve(songs, sung));
    }
}

static void try_to_change_the_chores(Camp *camp) {
    ChoreTask *first;
    assert_int_equal(chore_tasks_list(&camp->chores, &first, 1), 4);
    assert_null(chore_tasks_add(&camp->chores, 0, 0));
    assert_reported(GF_ERR_BUSY, "restored");
    assert_null(chore_tasks_add_delayed(&camp->chores, 1, 0, 0));
    assert_reported(GF_ERR_BUSY, "restored");
    assert_false(chore_tasks_remove(&camp->chores, first->handle));
    assert_reported(GF_ERR_BUSY, "restored");
    assert_int_equal(chore_tasks_remove_all(&camp->chores), 0);
    assert_reported(GF_ERR_BUSY, "restored");
    GfResult (*const calls[])(ChoreTasks *) = {chore_tasks_add_agent, chore_tasks_shutdown};
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        assert_int_equal(calls[i](&camp->chores), GF_ERR_BUSY);
        assert_reported(GF_ERR_BUSY, "restored");
    }
    assert_int_equal(chore_tasks_update(&camp->chores, 1, 1), GF_ERR_BUSY);
    assert_reported(GF_ERR_BUSY, "restored");
    chore_tasks_set_paused(&camp->chores, true);
    assert_reported(GF_ERR_BUSY, "restored");
    assert_false(chore_tasks_paused(&camp->chores));
    the.on_tent_destroy = NULL;
}

static void a_hook_of_a_restore_cannot_change_a_task_pool(void **state) {
    (void)state;
    ChoreTask *tasks[4];
    CampSnapshot snapshot = {0};
    add_one_of_each(tasks);
    assert_int_equal(tent_cache_add(&the.camp.tents, "tent", NULL), GF_OK);
    assert_int_equal(camp_snapshot(&the.camp, &snapshot), GF_OK);
    assert_non_null(tent_cache_get(&the.camp.tents, "tent"));
    the.on_tent_destroy = try_to_change_the_chores;
    assert_int_equal(camp_restore(&the.camp, &snapshot), GF_OK);
    assert_null(the.on_tent_destroy);
    assert_non_null(chore_tasks_add(&the.camp.chores, 0, 0));
    camp_snapshot_destroy(&snapshot);
}

static void a_later_schema_loads_the_tasks_and_gets_its_new_agents(void **state) {
    (void)state;
    ChoreTask *tasks[4];
    LaterCamp later;
    GfError error;
    add_one_of_each(tasks);
    assert_int_equal(later_camp_init(&later, NULL), GF_OK);
    assert_int_equal(camp_save(&the.camp, &the.save, NULL), GF_OK);
    assert_int_equal(later_camp_load(&later, the.save.data, the.save.size, &error),
                     GF_ERR_WRONG_TYPE);
    assert_contains(error.message, "Camp.chores: the save has delayed tasks");

    chore_tasks_remove(&the.camp.chores, tasks[3]->handle);
    assert_int_equal(camp_save(&the.camp, &the.save, NULL), GF_OK);
    assert_int_equal(later_camp_load(&later, the.save.data, the.save.size, &error), GF_OK);
    assert_int_equal(later_chore_tasks_counts(&later.chores).agents,
                     chore_tasks_counts(&the.camp.chores).agents + 3);
    LaterChoreTask *loaded[3];
    assert_int_equal(later_chore_tasks_list(&later.chores, loaded, 3), 3);
    for (size_t i = 0; i < COUNT_OF(loaded); i++) {
        assert_int_equal(later_chore_task_handle_bits(loaded[i]->handle),
                         chore_task_handle_bits(tasks[i]->handle));
        assert_int_equal(loaded[i]->tag, tasks[i]->tag);
        assert_int_equal(loaded[i]->priority, tasks[i]->priority);
        assert_int_equal(loaded[i]->data.steps, 2);
        assert_int_equal(loaded[i]->data.tool, 7);
    }
    later_chore_tasks_update(&later.chores, 0, 0);
    later_chore_tasks_update(&later.chores, 0, 0);
    assert_int_equal(loaded[0]->data.steps, 5); /* An old agent has the new field's default. */
    assert_int_equal(loaded[2]->data.steps, 5);
    later_camp_destroy(&later);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_game_that_rolls_back_ends_as_one_that_never_did),
        TEST(a_game_that_is_saved_and_loaded_ends_as_one_that_never_was),
        TEST(the_checksum_sees_each_saved_part_and_no_other),
        TEST(a_load_that_runs_out_of_memory_changes_nothing),
        TEST(a_task_pool_that_makes_no_sense_is_refused),
        TEST(an_unsaved_task_pool_is_restored_and_loads_empty),
        TEST(a_hook_of_a_restore_cannot_change_a_task_pool),
        TEST(a_later_schema_loads_the_tasks_and_gets_its_new_agents),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
