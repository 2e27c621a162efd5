"""Loads packed files in C, under ASan and UBSan. GFGEN_PACK_SEEDS=N tries more random schemas."""

import os
import random
import shutil

import pytest

from harness import CC, ROOT, SANITIZERS, WARNINGS, check, generate, gfgen, write
from packing import pack
from random_content import RandomData, RandomSchema

COMPAT = ROOT / "tests/compat"
FLAGS = ["-std=c11", *WARNINGS, *SANITIZERS]
MAIN = """
#include <stdio.h>
#include <string.h>

#include "game.h"

#define CHECK(condition) \\
    if (!(condition)) return fprintf(stderr, "%s\\n%s\\n", #condition, error->message), 1

int main(void) {{
    GfContent content;
    GfResult started = game_content_init(&content, &(GfContentConfig){{.root = "out"}});
    const GfError *error = gf_content_error(&content);
    CHECK(started == GF_OK);
{body}
    gf_content_destroy(&content);
}}
"""


@pytest.fixture(scope="module")
def run_program(tmp_path_factory):
    """Compiles each runtime file only once."""
    cache = tmp_path_factory.mktemp("runtime")

    def run(generated, main, cwd):
        runtime = sorted(generated.glob("gf_*.c"))
        objects = [cache / f"{source.stem}.o" for source in runtime]
        for source, target in zip(runtime, objects, strict=True):
            if not target.exists():
                check([CC, *FLAGS, "-DGF_WITH_LZ4", "-c", source, "-o", target])
        program = generated.parent / "program"
        sources = [main, *generated.glob("game_*.c"), *objects]
        check([CC, *FLAGS, f"-I{generated}", *sources, "-llz4", "-o", program])
        check([program], cwd=cwd)

    return run


@pytest.mark.parametrize("seed", range(int(os.environ.get("GFGEN_PACK_SEEDS", "6"))))
def test_random_values_of_a_random_schema_come_back(tmp_path, run_program, seed):
    schema = RandomSchema(random.Random(seed))
    text, data, body = schema.text(), RandomData(schema), []
    for name, declared in schema.types.items():
        if declared.has_entry:
            root = f"root_{name.lower()}"
            data.conditions = [f"{root} != NULL"]
            asset = data.file(
                declared.type, root if declared.type.kind == "class" else f"(*{root})"
            )
            body.append(f'{name} *{root} = {name.lower()}_load(&content, "{asset}");')
            body += [f"CHECK({condition});" for condition in data.conditions]
    pack(tmp_path, data.files, "-q", *["--lz4"] * (seed % 2), schema=text)
    main = write(tmp_path / "main.c", MAIN.format(body="\n".join(body)))
    run_program(generate(tmp_path, text), main, tmp_path)


def test_the_frozen_files_still_load(tmp_path, run_program):
    generated = generate(tmp_path, (COMPAT / "schema.toml").read_text(encoding="utf-8"))
    releases = sorted((COMPAT / "packed").iterdir())
    assert releases
    for release in releases:
        run_program(generated, COMPAT / "check.c", release)


def test_the_frozen_sources_still_mean_the_same(tmp_path, run_program):
    schema = (COMPAT / "schema.toml").read_text(encoding="utf-8")
    shutil.copytree(COMPAT / "sources", tmp_path / "src")
    pack(tmp_path, {}, "--mipmaps", schema=schema)
    run_program(generate(tmp_path, schema), COMPAT / "check.c", tmp_path / "out")


def test_the_frozen_project_still_packs_and_its_files_still_load(tmp_path, run_program):
    project = COMPAT / "content_project"
    sources = project / "schema.toml", project / "Content/Content.mgcb"
    done = gfgen("pack", *sources, "-o", tmp_path / "out")
    assert (done.returncode, done.stderr) == (0, "")
    generated = generate(tmp_path, sources[0].read_text(encoding="utf-8"))
    for folder in (tmp_path / "out", *(project / "packed").iterdir()):
        run_program(generated, project / "check.c", folder)


def test_the_loader_finds_every_name_that_pack_finds(tmp_path, capsys, run_program):
    schema = '[type.N.fields]\nid = "i32"\nnext = "asset<N>"\n[content.N]\nclass = "Game.N"'
    names = [
        ("e\u0301pe\u0301e", "ÉPÉE"),
        ("Șarpe", "șarpe"),
        ("ΟΔΟΣ", "οδος"),
        ("한", "\u1112\u1161\u11ab"),
    ]
    files, body = {}, []
    for number, (file, written) in enumerate(names):
        files[f"{file}/{file}.json"] = {"id": number}
        files[f"{number}.json"] = {"next": f"{written}\\{written}"}
        literal = "".join(f"\\{byte:03o}" for byte in f"{written}/{written}".encode())
        body.append(f'N *n{number} = n_load(&content, "{number}");')
        body.append(f"CHECK(n{number} && n{number}->next->id == {number});")
        body.append(f'CHECK(n_load(&content, "{literal}") == n{number}->next);')
    pack(tmp_path, files, schema=schema)
    assert capsys.readouterr().err == ""
    main = write(tmp_path / "main.c", MAIN.format(body="\n".join(body)))
    run_program(generate(tmp_path, schema), main, tmp_path)
