/* Replays GameFramework's recorded runs; see traces/README.md. */
#include <stdio.h>
#include <stdlib.h>

#include "rig.h"

static const char *const paths[] = {
#include "trace_paths.h"
};

static int32_t number_in(const char *word) {
    return (int32_t)strtol(word, NULL, 10);
}

static uint64_t tag_in(const char *word) {
    return strcmp(word, "-") == 0 ? 0 : (uint64_t)word[0];
}

static void note_task(const JobTask *task) {
    static const char *const statuses[] = {"todo", "doing", "done"};
    note("task %d %d %c %s", (int)task->data.number, (int)task->priority,
         task->tag ? (char)task->tag : '-', statuses[job_task_status(task)]);
}

static void note_list(const char *tag) {
    JobTask *listed[MAX_JOBS];
    size_t count = tag ? job_tasks_list_tag(&rig.tasks, tag_in(tag), listed, MAX_JOBS)
                       : job_tasks_list(&rig.tasks, listed, MAX_JOBS);
    for (size_t i = 0; i < count; i++) {
        note_task(listed[i]);
    }
}

static void perform(const char *line) {
    char verb[16], words[5][16] = {""};
    assert_true(sscanf(line, "%15s %15s %15s %15s %15s %15s", verb, words[0], words[1], words[2],
                       words[3], words[4]) > 0);
    int32_t number = number_in(words[0]);
    assert_in_range(number, 0, MAX_JOBS - 1);
    if (strcmp(verb, "agent") == 0) {
        assert_int_equal(job_tasks_add_agent(&rig.tasks), GF_OK);
    } else if (strcmp(verb, "add") == 0) {
        JobTask *task = add_job(number_in(words[1]), tag_in(words[2]), words[3]);
        task->data.updates = number_in(words[4]);
        assert_int_equal(task->data.number, number);
    } else if (strcmp(verb, "tick") == 0) {
        tick();
    } else if (strcmp(verb, "pause") == 0 || strcmp(verb, "resume") == 0) {
        job_tasks_set_paused(&rig.tasks, verb[0] == 'p');
    } else if (strcmp(verb, "finish") == 0) {
        job(number)->done = true;
    } else if (strcmp(verb, "remove") == 0) {
        note("removed %d", remove_job(number));
    } else if (strcmp(verb, "remove_tag") == 0) {
        note("removed %zu", job_tasks_remove_tag(&rig.tasks, tag_in(words[0])));
    } else if (strcmp(verb, "remove_all") == 0) {
        note("removed %zu", job_tasks_remove_all(&rig.tasks));
    } else if (strcmp(verb, "info") == 0) {
        if (job(number)) {
            note_task(job(number));
        }
    } else if (strcmp(verb, "list") == 0 || strcmp(verb, "list_tag") == 0) {
        note_list(verb[4] ? words[0] : NULL);
    } else {
        assert_string_equal(verb, "close");
        assert_int_equal(job_tasks_shutdown(&rig.tasks), GF_OK);
    }
    GfTaskCounts counts = job_tasks_counts(&rig.tasks);
    note("counts %zu %zu %zu %zu", counts.agents, counts.free_agents, counts.working_agents,
         counts.waiting_tasks);
}

static void replay(void **state) {
    FILE *file = fopen(*state, "r");
    assert_non_null(file);
    char line[256];
    const char *unmatched = rig.log;
    for (int line_number = 1; fgets(line, sizeof line, file); line_number++) {
        if (line[0] == ' ') {
            line[strcspn(line, "\n")] = ';';
            if (strstr(unmatched, line + 2) != unmatched) {
                fail_msg("line %d expects \"%s\", not \"%s\"", line_number, line + 2, unmatched);
            }
            unmatched += strlen(line + 2);
        } else if (line[0] != '#') {
            assert_string_equal(unmatched, "");
            rig.log[0] = '\0';
            unmatched = rig.log;
            perform(line);
        }
    }
    fclose(file);
    assert_string_equal(unmatched, "");
    assert_true(rig.job_count > 0);
    assert_int_equal(rig.finished, rig.job_count);
}

int main(void) {
    struct CMUnitTest tests[COUNT_OF(paths)];
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        tests[i] = (struct CMUnitTest){strrchr(paths[i], '/') + 1, replay, rig_set_up,
                                       rig_tear_down, (void *)paths[i]};
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
