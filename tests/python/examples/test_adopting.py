"""Follows docs/adopting.md, and checks that its game plays the same after each step."""

import json
import re

import pytest

from harness import CC, ROOT, SANITIZERS, WARNINGS, build, check, generate, gfgen, run, write

PAGE = (ROOT / "docs/adopting.md").read_text(encoding="utf-8")
STEPS = re.findall(r"^## \d+\. .*?(?=^## )", PAGE, re.MULTILINE | re.DOTALL)


def blocks(language, text=PAGE):
    return re.findall(rf"^```{language}\b.*?\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


def apply_diff(files, diff):
    for name, hunk in re.findall(r"^@@ (\S+) @@\n((?:[-+ ].*\n)+)", diff, re.MULTILINE):
        lines = hunk.splitlines(keepends=True)
        old = "".join(line[1:] for line in lines if line[0] != "+")
        new = "".join(line[1:] for line in lines if line[0] != "-")
        text = "\n" + files[name]
        assert text.count("\n" + old) == 1, f"{name} must have this once:\n{old}"
        files[name] = text.replace("\n" + old, "\n" + new)[1:]


def files_after(step_count):
    header, main = blocks("c")
    files = {"crab.h": header, "main.c": main, "beach.toml": blocks("toml")[0]}
    for step in STEPS[:step_count]:
        for diff in blocks("diff", step):
            apply_diff(files, diff)
    return files


def generate_game(folder, files):
    write(folder / "crab.h", files["crab.h"])
    return generate(folder, files["beach.toml"], "beach")


def play(folder, files):
    return check([build(generate_game(folder, files), files["main.c"])], cwd=folder).splitlines()


@pytest.fixture(scope="module")
def before(tmp_path_factory):
    """What the game prints while it has arrays."""
    folder = tmp_path_factory.mktemp("arrays")
    for name, text in files_after(0).items():
        write(folder / name, text)
    check([CC, "-std=c11", *WARNINGS, *SANITIZERS, "main.c", "-o", "beach"], cwd=folder)
    return check([folder / "beach"]).splitlines()


def test_the_game_fills_its_array_and_reuses_slots(before):
    assert len(before) == 1000
    assert max(line.count(" at ") for line in before) == 6
    assert sum("leaves" in line for line in before) > 50


@pytest.mark.parametrize("step_count", range(1, len(STEPS)))
def test_it_plays_the_same_after_each_step(tmp_path, before, step_count):
    assert play(tmp_path, files_after(step_count)) == before


def test_the_last_step_resumes_from_its_save_in_a_new_process(tmp_path, before):
    assert play(tmp_path, files_after(len(STEPS))) == before
    assert check([tmp_path / "program", "half.sav"], cwd=tmp_path).splitlines() == before[500:]
    assert json.loads(gfgen("inspect", tmp_path / "half.sav").stdout)


def test_the_default_layout_would_play_differently(tmp_path, before):
    files = files_after(2)
    apply_diff(files, '@@ beach.toml @@\n-layout = "compact"\n')
    assert play(tmp_path, files) != before


@pytest.mark.parametrize(
    ("step_count", "mistake", "message"),
    [
        (1, "@@ crab.h @@\n-    int health;\n+    float health;\n", "Crab.health is not i32"),
        (len(STEPS), '@@ beach.toml @@\n-x = "int"\n', "leave out part of Crab"),
    ],
)
def test_the_build_fails_where_the_page_says(tmp_path, step_count, mistake, message):
    files = files_after(step_count)
    apply_diff(files, mistake)
    generated = generate_game(tmp_path, files)
    done = run(
        [CC, "-fsyntax-only", f"-I{tmp_path}", f"-I{generated}", *generated.glob("beach*.c")]
    )
    assert done.returncode != 0
    assert message in done.stderr


def test_a_state_saves_the_arrays_as_they_are(tmp_path):
    main = r"""
        #include <stdio.h>

        #include "beach.h"

        int main(void) {
            World world;
            world_init(&world, NULL);
            Crab *crab = &world.crabs[MAX_CRABS - 1];
            *crab = (Crab){.id = 7, .x = -3, .health = 2, .rival = world.crabs, .active = true};
            world_save_file(&world, "arrays.sav", NULL);
            *crab = (Crab){.rival = world.crabs};
            world_load_file(&world, "arrays.sav", NULL);
            printf("%u %d %d %d %d\n", crab->id, crab->x, crab->health, !crab->rival, crab->active);
            world_destroy(&world);
            return 0;
        }
    """
    files = files_after(0) | {"beach.toml": blocks("toml")[1], "main.c": main}
    assert play(tmp_path, files) == ["7 -3 2 1 1"]
