"""`gfgen stubs`."""

import re
import typing

from gfgen.schema import tables
from harness import CXX_COMPILERS, WARNINGS, build, check, generate, gfgen, write
from projects import needs_libcurl

LONG = "AnEnemyWhoseNameIsLongEnoughToWrapEveryPrototypeThatHasIt"
OWN_CODE = f"""
[project]
prefix = "my"
[type.Bullet]
doc = "The game defines this. Or so this comment says."
[pool.Bullet]
hooks = ["acquire", "release"]
[type.Context]
[pool.Context]
threads = true
hooks = ["acquire", "release"]
[type.{LONG}]
[cache.{LONG}]
hooks = ["create", "get", "put", "destroy"]
[type.Buff]
[task.Buff]
hooks = ["init", "reset", "shutdown", "finish"]
[type.Level.fields]
size = "i32"
[content.Level]
reader = "Game.LevelReader"
custom = true
hooks = ["load", "unload"]
[content.GfTexture2D]
hooks = ["load", "unload"]
[task.Stream]
agent = "load"
hooks = ["start", "progress", "success", "failure", "finish"]
"""
NETWORK = """
[task.Patch]
agent = "download"
hooks = ["start", "progress", "success", "failure", "finish"]
[task.Score]
agent = "web_request"
hooks = ["start", "success", "failure", "finish"]
"""
MAIN = "int main(void) { return 0; }\n"


def stubs_of(folder):
    done = gfgen("stubs", folder / "game.toml")
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_the_schemas_here_use_every_hook():
    for table in (tables.PoolTable, tables.CacheTable, tables.TaskTable, tables.ContentTable):
        (names,) = typing.get_args(table.model_fields["hooks"].annotation)
        assert all(f'"{name}"' in OWN_CODE for name in typing.get_args(names))


def test_stubs_are_all_that_a_program_needs(tmp_path):
    generated, stubs = generate(tmp_path, OWN_CODE), stubs_of(tmp_path)
    assert len(re.findall(r"(?m)^}$", stubs)) == 24
    assert "The game defines this" not in stubs
    check([build(generated, stubs + MAIN, "-pthread")])
    for compiler in CXX_COMPILERS:
        flags = ["-std=c++17", *WARNINGS, f"-I{generated}", "-fsyntax-only"]
        check([compiler, *flags, "-xc++", "-"], input=stubs)


@needs_libcurl
def test_stubs_for_the_network_agents(tmp_path):
    generated = generate(tmp_path, NETWORK)
    check([build(generated, stubs_of(tmp_path) + MAIN, "-pthread", "-lcurl")])


def test_stubs_let_the_game_carry_on(tmp_path):
    schema = '[type.Job]\n[task.Job]\n[type.Foe]\n[cache.Foe]\nhooks = ["create"]'
    main = """
    int main(void) {
        return job_agent_start(NULL, NULL) != GF_START_DONE || !foe_on_create(NULL, NULL, NULL);
    }
    """
    generated = generate(tmp_path, schema)
    check([build(generated, stubs_of(tmp_path) + main)])


def test_a_schema_with_no_hooks_says_so_and_nothing_is_written(tmp_path):
    write(tmp_path / "game.toml", "[type.Bullet]\n[pool.Bullet]")
    assert "leaves no function" in stubs_of(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["game.toml"]


def test_a_wrong_schema_prints_only_its_errors(tmp_path):
    done = gfgen("stubs", write(tmp_path / "game.toml", "[pool.Bullet]"))
    assert (done.returncode, done.stdout) == (2, "")
    assert "game.toml:1:" in done.stderr
