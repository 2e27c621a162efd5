"""What the generator makes of `agent = ...`."""

import pytest

from harness import CC, assert_compiles, build, check, generate, gfgen, schema_errors, write

AGENTS = ["download", "web_request", "load"]


@pytest.mark.parametrize("hooks", ["[]", '["start", "progress", "success", "failure", "finish"]'])
def test_all_three_compile_beside_the_games_own(tmp_path, hooks):
    tables = [f'[task.{name}_job]\nagent = "{name}"\nhooks = {hooks}\n' for name in AGENTS]
    own = """
        max_agents = 8
        [project]
        prefix = "sh"
        [type.Buff.fields]
        patches = "list<handle<download_job>>"
        [task.Buff]
    """
    assert_compiles(generate(tmp_path, "".join(tables) + own))


def test_only_a_network_agent_needs_libcurl(tmp_path):
    schema = write(tmp_path / "game.toml", '[task.Level]\nagent = "load"\n')
    main = write(tmp_path / "main.c", "int main(void) { return 0; }\n")
    write(tmp_path / "curl" / "curl.h", "#error libcurl is not installed\n")
    assert gfgen(schema, "--runtime", "all").returncode == 0
    sources = (tmp_path / "generated").glob("*.c")
    check([CC, "-std=c11", f"-I{tmp_path}", main, *sources, "-pthread", "-o", tmp_path / "game"])


def test_where_no_thread_can_start(tmp_path):
    schema = """
        [content.Count]
        is = "i32"
        [task.Level]
        agent = "load"
        [task.Patch]
        agent = "download"
    """
    main = """
        #include <pthread.h>
        #include <stdio.h>
        #include "game.h"
        int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                           void *(*run)(void *), void *argument) {
            (void)thread, (void)attributes, (void)run, (void)argument;
            return 1;
        }
        int main(void) {
            GfContent content;
            LevelTasks loads;
            PatchTasks patches;
            game_content_init(&content, NULL);
            level_tasks_init(&loads, NULL);
            level_tasks_load(&loads, &content, "seven", 0, 0);
            level_tasks_update(&loads, 0, 0);
            GfLoadProgress progress = level_tasks_progress(&loads);
            printf("%zu %zu %s", progress.finished, progress.failed,
                   gf_result_name(patch_tasks_init(&patches, NULL)));
            level_tasks_destroy(&loads);
            gf_content_destroy(&content);
        }
    """
    program = build(generate(tmp_path, schema), main, "-pthread", "-lcurl")
    write(tmp_path / "seven.json", '{"$value": 7}')
    assert gfgen("pack", "game.toml", "seven.json", "-o", ".", cwd=tmp_path).returncode == 0
    assert check([program], cwd=tmp_path) == "1 0 GF_ERR_UNSUPPORTED"


@pytest.mark.parametrize(
    ("schema", "expected"),
    [
        ('[task.A]\nagent = "downlod"', "2:1: error: "),
        ('[task.A]\nagent = "load"\nhooks = ["init"]', "3:1: error: task.A has a stock agent"),
        ('[type.A]\n[task.A]\nhooks = ["success"]', "3:1: error: task.A has the game's own agent"),
        ('[type.S]\n[task.A]\nagent = "load"\nstate = "S"', "4:1: error: task.A has a stock"),
        ('[type.A]\n[task.A]\nagent = "load"', "cannot use type.A"),
        ('[task."a b"]\nagent = "load"', "must start with an ASCII letter"),
        ('[task.A]\nagent = "load"\nmax_agents = 2', "starts with 3 agents"),
        ('[task.A]\nagent = "load"\n[type.ATask]', "rename one of them"),
    ],
)
def test_a_bad_table_gives_one_error(tmp_path, schema, expected):
    (error,) = schema_errors(tmp_path, schema)
    assert expected in error
