"""The frozen schemas and programs of tests/compat/api work with this release."""

import re
import shutil
import tomllib

import pytest

from gfgen.emit.plan import plan_output
from gfgen.emit.write import apply_plan
from gfgen.model.build import load_model
from gfgen.model.naming import snake_case
from harness import (
    CC,
    CXX_COMPILERS,
    SANITIZERS,
    WARNINGS,
    assert_compiles,
    build,
    check,
    generate,
)
from schemas import API, API_SCHEMA, identifiers, schema_keys

FIRST_PROGRAMS = sorted(API.glob("use_*.c"))
PAIRS = sorted([*API.glob("*/*.c"), *API.glob("*/*.cpp")])
SCHEMAS = [API / "schema.toml", *(program.with_suffix(".toml") for program in PAIRS)]


def name_of(path):
    return path.relative_to(API).as_posix()


def generate_from(schema, output):
    apply_plan(plan_output(load_model(schema), "needed", output))
    return output


@pytest.mark.parametrize("program", FIRST_PROGRAMS, ids=name_of)
def test_a_program_of_the_first_release_runs(tmp_path, program):
    shutil.copy(API / "engine.h", tmp_path)
    generated = generate(tmp_path, API_SCHEMA)
    assert_compiles(generated, "arena")
    built = build(generated, program.read_text(encoding="utf-8"), "-pthread", "-lcurl")
    check([built], cwd=tmp_path, timeout=60)


@pytest.mark.parametrize("form", ["files", "single"])
@pytest.mark.parametrize("program", PAIRS, ids=name_of)
def test_a_frozen_pair_runs(tmp_path, program, form):
    folder = shutil.copytree(program.parent, tmp_path / "pair")
    schema = folder / f"{program.stem}.toml"
    text = re.sub(r"(?m)^output = .*\n", "", schema.read_text(encoding="utf-8"))
    schema.write_text(text.replace("[project]\n", f'[project]\noutput = "{form}"\n'), "utf-8")
    generated = generate_from(schema, folder / "generated")
    flags = [*WARNINGS, *SANITIZERS, f"-I{generated}", f"-I{folder}"]
    check([CC, "-std=c11", *flags, "-c", *generated.glob("*.c")], cwd=generated)
    main = [CC, "-std=c11"]
    if program.suffix == ".cpp":
        main = ["clang++" if "clang" in CC else CXX_COMPILERS[0], "-std=c++17"]
    sources = [folder / program.name, *generated.glob("*.o")]
    check([*main, *flags, *sources, "-pthread", "-lcurl", "-lm", "-o", "program"], cwd=folder)
    check([folder / "program"], cwd=folder, timeout=60)


def test_the_frozen_schemas_have_every_key():
    used = {kind: set() for kind in schema_keys()}
    for path in API.rglob("*.toml"):
        document = tomllib.loads(path.read_text(encoding="utf-8"))
        tables = {kind: list(entries.values()) for kind, entries in document.items()}
        tables["project"] = [document.get("project", {})]
        owners = [*tables.get("type", []), *tables.get("state", [])]
        fields = [field for each in owners for field in each.get("fields", {}).values()]
        tables["field"] = [field for field in fields if isinstance(field, dict)]
        for kind, keys in used.items():
            keys |= {key for table in tables.get(kind, []) for key in table}
    assert {kind: keys - used[kind] for kind, keys in schema_keys().items()} == {
        kind: set() for kind in used
    }


def kinds_of_name(schema, paths):
    """The generated names in these files, with `*` for the name of the schema's entry."""
    model_files = [schema, *schema.parent.glob(f"{schema.stem}[_/]*.toml")]
    model_files += schema.parent.glob(f"{schema.stem}/**/*.toml")
    text = "".join(path.read_text(encoding="utf-8") for path in model_files)
    entries = set(re.findall(r"^\[\w+\.(\w+)", text, re.MULTILINE))
    entries.add(tomllib.loads(schema.read_text(encoding="utf-8"))["project"]["name"])
    cases = {case for name in entries for case in (name.replace("_", ""), snake_case(name))}
    stems = sorted(cases, key=len)
    any_stem = re.compile(f"^ar_?(?:{'|'.join(reversed(stems))})", re.IGNORECASE)
    names = (name for name in identifiers(paths) if re.match(r"ar_|Ar[A-Z]|AR_", name))
    return {any_stem.sub("*", name) for name in names if not name.endswith(("_", "_H", "_HPP"))}


def test_the_frozen_programs_use_each_kind_of_public_name(tmp_path):
    """A new public name needs a use in one of the newest release's programs."""
    offered, used = set(), set()
    for number, (schema, programs) in enumerate(
        zip(SCHEMAS, [FIRST_PROGRAMS, *([each] for each in PAIRS)], strict=True)
    ):
        generated = generate_from(schema, tmp_path / str(number))
        offered |= kinds_of_name(schema, generated.glob("*.h"))
        used |= kinds_of_name(schema, programs)
    assert offered - used == set()
