"""Several schemas in one folder: each file has one owner, and only that owner removes it."""

import hashlib
import random
import shutil
import sys

import pytest

from gfgen.emit.output import output_files
from gfgen.emit.plan import plan_output
from gfgen.emit.write import apply_plan
from gfgen.errors import InputError
from gfgen.model.build import load_model
from harness import CC, ROOT, check, generate, gfgen, run, write
from projects import FIRST_RELEASE, SCHEMA, contents, needs, replace, stamps

TEAM = '[enum.Team]\nvalues = ["Red", "Blue"]\n'
MENU = '[type.Item.fields]\nid = "u8"\n[task.Item]\n'


def regenerate(schema, folder, runtime="needed"):
    plan = plan_output(load_model(schema), runtime, folder)
    apply_plan(plan)
    return plan


def projects(folder):
    return {name.split("_")[0].split(".")[0] for name in stamps(folder)} - {"gf"}


def test_a_schema_that_would_not_link_with_its_neighbour_is_refused(tmp_path):
    output = generate(tmp_path, TEAM + SCHEMA, "units")
    before = contents(output)
    with pytest.raises(InputError, match=r"units\.toml also defines team_name"):
        generate(tmp_path, TEAM + MENU, "shots")
    assert contents(output) == before
    generate(tmp_path, '[project]\nprefix = "shot"\n' + TEAM + MENU, "shots")
    assert before.items() < contents(output).items()


def test_neighbours_may_name_one_type_of_the_games(tmp_path):
    shared = '[type.Color]\nheader = "engine.h"\n[type.{}.fields]\ntint = "Color"\n'
    generate(tmp_path, shared.format("Unit"), "units")
    assert projects(generate(tmp_path, shared.format("Shot"), "shots")) == {"units", "shots"}


def test_a_type_can_move_to_a_neighbour_in_either_order(tmp_path):
    generate(tmp_path, TEAM + SCHEMA, "units")
    write(tmp_path / "units.toml", SCHEMA)
    assert projects(generate(tmp_path, TEAM, "teams")) == {"units", "teams"}


@pytest.mark.parametrize("name", ["game", "GAME"])
def test_two_schemas_cannot_take_one_project_name(tmp_path, name):
    output = generate(tmp_path, SCHEMA)
    before = contents(output)
    with pytest.raises(InputError, match=r"this is the code of .*game\.toml"):
        generate(tmp_path, f'[project]\nname = "{name}"\n{MENU}', "menu")
    assert contents(output) == before


def test_schemas_of_one_file_name_in_two_folders_are_told_apart(tmp_path):
    for name, text in (("client", SCHEMA), ("server", MENU)):
        schema = write(tmp_path / name / "schema.toml", f'[project]\nname = "{name}"\n{text}')
        regenerate(schema, tmp_path / "out")
    assert projects(tmp_path / "out") == {"client", "server"}


def test_a_new_name_prefix_and_types_at_once_leave_nothing_and_say_so(tmp_path):
    old = set(stamps(generate(tmp_path, SCHEMA)))
    schema = write(tmp_path / "game.toml", f'[project]\nname = "menu"\nprefix = "m"\n{TEAM}')
    done = gfgen("game.toml", cwd=tmp_path)
    left = set(stamps(tmp_path / "generated"))
    assert left == output_files(load_model(schema), "needed").keys()
    assert set(done.stdout.removeprefix("generated: removed ").strip().split(", ")) == old - left


def test_a_renamed_schema_takes_over_its_code(tmp_path):
    output = generate(tmp_path, SCHEMA)
    schema = (tmp_path / "game.toml").rename(tmp_path / "shooter.toml")
    assert not regenerate(schema, output).warnings
    assert projects(output) == {"shooter"}


def test_the_code_of_a_schema_that_is_gone_stays_with_a_warning(tmp_path):
    output = generate(tmp_path, MENU, "menu")
    before = contents(output)
    (tmp_path / "menu.toml").unlink()
    done = gfgen(write(tmp_path / "game.toml", SCHEMA))
    assert done.returncode == 0
    assert "menu.h: warning: its schema, menu.toml, is gone" in done.stderr
    assert before.items() < contents(output).items()


def test_a_neighbour_with_a_broken_schema_keeps_its_code(tmp_path):
    before = contents(generate(tmp_path, MENU, "menu"))
    write(tmp_path / "menu.toml", "[type")
    assert before.items() < contents(generate(tmp_path, SCHEMA)).items()


def test_a_game_can_be_moved_as_a_whole(tmp_path):
    generate(tmp_path / "old", MENU, "menu")
    generate(tmp_path / "old", SCHEMA)
    game = (tmp_path / "old").rename(tmp_path / "new")
    plan = regenerate(game / "game.toml", game / "generated")
    assert (plan.writes, plan.removals, plan.warnings) == ({}, (), ())


@pytest.mark.parametrize("name", ["my game", "a*b", "50%20", "??-", "[x];", "é 游戏", "a\nb"])
def test_any_path_can_be_recorded(tmp_path, name):
    folder = tmp_path / "out"
    regenerate(write(tmp_path / name / "menu.toml", MENU), folder)
    assert not regenerate(write(tmp_path / "game.toml", SCHEMA), folder).warnings
    check([CC, "-std=c11", "-Wall", "-Werror", "-fsyntax-only", folder / "menu.h"])


def test_the_whole_runtime_stays_until_its_schema_lets_go(tmp_path):
    game, folder = write(tmp_path / "game.toml", SCHEMA), tmp_path / "generated"
    regenerate(game, folder, "all")
    whole = contents(folder)
    assert whole.items() < contents(generate(tmp_path, TEAM, "teams")).items()
    regenerate(game, folder)
    assert "gf_tasks.c" in whole.keys() - stamps(folder).keys()


def rewrap(text):
    return text.replace(" for ", "\n * for ").replace("gfgen's ", "gfgen's\r\n   ")


@pytest.mark.parametrize(
    "change",
    [
        rewrap,
        lambda text: f"// Copyright the game's makers.\n\n/* All rights\n reserved. */\n{text}",
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\n<<<<<<< HEAD\n", 1),
    ],
    ids=["wrapped", "licence", "bom", "conflict"],
)
def test_a_tool_that_changed_the_files_does_not_disown_them(tmp_path, change):
    expected = contents(generate(tmp_path / "fresh", SCHEMA))
    output = generate(tmp_path, SCHEMA + MENU)
    for name, data in contents(output).items():
        (output / name).write_bytes(change(data.decode()).encode())
    generate(tmp_path, SCHEMA)
    assert stamps(output).keys() == expected.keys()
    assert not plan_output(load_model(tmp_path / "game.toml"), "needed", output).writes


@needs("clang-format")
@pytest.mark.parametrize("style", ["LLVM", "{BasedOnStyle: GNU, ColumnLimit: 40}"])
def test_formatted_neighbours_keep_their_files(tmp_path, style):
    generate(tmp_path, TEAM + SCHEMA, "dungeon_crawler_deluxe")
    output = generate(tmp_path, '[type.Item.fields]\nid = "u8"\n', "menu")
    before = contents(output)
    check(["clang-format", "-i", f"--style={style}", *output.glob("[dm]*"), output / "gf_core.c"])
    for name in ("menu", "dungeon_crawler_deluxe"):
        plan = regenerate(tmp_path / f"{name}.toml", output)
        assert (plan.removals, plan.warnings) == ((), ())
    assert contents(output) == before


def test_a_damaged_template_cache_only_costs_time(tmp_path):
    schema, cache = write(tmp_path / "game.toml", SCHEMA), tmp_path / "cache"
    # Only the templates' cache moves, so that Python need not compile its libraries again.
    script = f"""
import sys
from gfgen.cli import main
from gfgen.emit import template_cache
sys.dont_write_bytecode = False
template_cache.importlib.util.cache_from_source = lambda _: {str(cache / "file")!r}
sys.exit(main())
"""
    command = [sys.executable, "-c", script, schema]
    cache.mkdir()
    check(command, cwd=ROOT / "gen")
    damages = [lambda data: data[:40], lambda data: b"", lambda data: data.replace(b"#", b"%")]
    files = sorted(cache.iterdir())
    assert len(files) >= len(damages)
    for number, path in enumerate(files):
        path.write_bytes(damages[number % len(damages)](path.read_bytes()))
    done = run([*command, "--check"], cwd=ROOT / "gen")
    assert (done.returncode, done.stderr) == (0, "")


@pytest.fixture
def released(tmp_path):
    """A folder as release 0.1 wrote it, with a runtime file that no longer exists."""
    shutil.copytree(FIRST_RELEASE, tmp_path, dirs_exist_ok=True)
    banner = (tmp_path / "generated/gf_core.c").read_text().split("\n")[0]
    write(tmp_path / "generated/gf_gone.c", banner.replace("gf_core", "gf_gone"))
    return tmp_path / "generated"


@pytest.mark.parametrize("project", ["", 'name = "army"', 'output = "single"'])
def test_a_folder_of_the_first_release_upgrades(tmp_path, released, project):
    schema = tmp_path / "units.toml"
    replace(schema, "[enum", f"[project]\n{project}\n[enum")
    assert not regenerate(schema, released).warnings
    assert contents(released) == contents(generate(tmp_path / "fresh", schema.read_text(), "units"))


def test_a_neighbour_from_the_first_release_keeps_its_files(tmp_path, released):
    before = stamps(released).keys()
    with pytest.raises(InputError, match="also defines team_name"):
        generate(tmp_path, TEAM, "shots")
    assert before < stamps(generate(tmp_path, SCHEMA)).keys()
    regenerate(tmp_path / "units.toml", released)
    assert before - stamps(released).keys() == {"gf_gone.c"}


class Game:
    """Schemas that share a folder, and what each of them should have in it."""

    USES = ("", "[pool.{}]", '[pool.{}]\nlayout = "soa"', "[cache.{}]")

    def __init__(self, root, objects, choose):
        self.root, self.objects, self.choose = root, objects, choose
        self.folder, self.numbers = root / "generated", iter(range(1000))
        self.schemas = {}  # Each path's project name, or None, and its type.
        self.foreign = write(self.folder / "gf_mine.c", "int main(void) { return 0; }\n")

    def _fresh(self, start):
        return f"{start}{next(self.numbers)}"

    def _save(self, path, name, kind):
        self.schemas[path] = name, kind
        project = f'[project]\nname = "{name}"\n' if name else ""
        use = self.choose.choice(self.USES).format(kind)
        write(path, f'{project}[type.{kind}.fields]\nid = "u8"\n{use}\n')
        before = stamps(self.folder).keys()
        plan = regenerate(path, self.folder)
        assert set(plan.removals) == before - stamps(self.folder).keys()

    def _new_path(self):
        return self.root / self.choose.choice([".", "data"]) / f"{self._fresh('file')}.toml"

    def add(self, _):
        name = self.choose.choice([None, self._fresh("project")])
        self._save(self._new_path(), name, self._fresh("Kind"))

    def edit(self, path):
        self._save(path, *self.schemas[path])

    def rename_everything_inside(self, path):
        self._save(path, self._fresh("project"), self._fresh("Kind"))

    def move(self, path):
        path.unlink()
        self._save(self._new_path(), *self.schemas.pop(path))

    def remove(self, path):
        """Deletes the schema, and then the files that the next run's warning names."""
        if len(self.schemas) > 1:
            path.unlink()
            del self.schemas[path]
            other = self.choose.choice(list(self.schemas))
            (warning,) = regenerate(other, self.folder).warnings
            self.assert_links()
            for name in warning.split("delete ")[1].split(", "):
                (self.folder / name).unlink()
            regenerate(other, self.folder)

    def assert_exact(self):
        expected = {self.foreign.name: self.foreign.read_bytes()}
        for path in self.schemas:
            files = output_files(load_model(path), "needed", self.folder)
            expected |= {name: text.encode() for name, text in files.items()}
        assert contents(self.folder) == expected

    def assert_links(self):
        built = []
        for source in self.folder.glob("*.c"):
            built.append(self.objects / f"{hashlib.sha256(source.read_bytes()).hexdigest()}.o")
            if not built[-1].exists():
                check([CC, "-std=c11", "-c", source, "-o", built[-1]])
        check([CC, *built, "-o", self.root / "program"])


@pytest.mark.parametrize("seed", range(3))
def test_random_changes_leave_a_folder_that_links_with_nothing_lost(tmp_path_factory, seed):
    choose, objects = random.Random(seed), tmp_path_factory.getbasetemp() / "objects"
    objects.mkdir(exist_ok=True)
    game = Game(tmp_path_factory.mktemp("game"), objects, choose)
    steps = [game.add, game.add, game.edit, game.rename_everything_inside, game.move, game.remove]
    game.add(None)
    for step in choose.sample(steps * 2, k=2 * len(steps)):
        step(choose.choice(list(game.schemas)))
        game.assert_exact()
    game.assert_links()
