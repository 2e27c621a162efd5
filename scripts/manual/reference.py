"""Writes docs/reference.md from the headers. With --check, only says whether it is current."""

import re
import sys
import textwrap
import tomllib
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from declarations import Declaration, public_declarations, words_of

from gfgen.emit.plan import plan_output
from gfgen.emit.write import apply_plan
from gfgen.model.build import load_model

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "docs/reference.md"
SCHEMA = Path(__file__).with_name("reference.toml")
GENERATED = ("types", "pools", "caches", "tasks", "content", "state", "reflection")

OPENING = """\
# Reference

This page lists every public call, macro, struct and constant, with the comment that its header
gives it. Use it to look a name up; the [other pages](../README.md#manual) explain how the parts
are used. `scripts/regenerate` writes it from the headers.

A call that *lends* something keeps owning it, so the game must not free it. A name that starts with
`gfi_`, `Gfi` or `GFI_`, or ends in `_`, is internal and is not listed.
"""
SWITCHES = """\
## Build switches

Define these for the compiler, in every file that includes the generated code.

| Macro | Effect |
|---|---|
| `GF_WITH_LZ4` | Content compressed with LZ4 can be loaded. Link with liblz4. |
| `GF_NO_POISON` | Pools do not tell AddressSanitizer which objects are free. |
| `GF_TRACE_HEADER` | Names a header of yours that defines the next two, for a profiler. |
| `GF_TRACE_ACQUIRE(object, size, type_name)` | Runs for each object that is acquired. |
| `GF_TRACE_RELEASE(object, type_name)` | Runs for each object that is released. |
"""
ABOUT_GENERATED = """\
Generated names start with the name of the schema's entry. These come from
[a schema with one entry of each kind](../scripts/manual/reference.toml): for `[pool.Rocket]`, read
`rocket_acquire` where this page has `bullet_acquire`. A hook is declared only if the entry's
`hooks` lists it.
"""


def _markdown(doc: str) -> str:
    """Keeps text such as `asset<T>` or `a * b` from being read as markup."""
    parts = doc.split("`")
    parts[::2] = [re.sub(r"([<*|])", r"\\\1", part) for part in parts[::2]]
    return "`".join(parts)


def _wrap(text: str, first: str, rest: str) -> str:
    return textwrap.fill(
        text,
        100,
        initial_indent=first,
        subsequent_indent=rest,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _spelt(member: Declaration) -> str:
    return f"`{member.code.partition(' = ')[0]}`"


def _entries(declarations: Iterable[Declaration]) -> Iterator[str]:
    for doc, sharing in groupby(declarations, lambda each: each.doc):
        group = list(sharing)
        for each in group:
            is_last = each is group[-1]
            yield f"- `{each.code}`" + ("\\" if doc and is_last else "")
            if doc and is_last:
                lead = "Each of these: " if len(group) > 1 else ""
                yield _wrap(lead + _markdown(doc), "  ", "  ")
            if any(member.doc for member in each.members):
                for member in each.members:
                    words = f": {_markdown(member.doc)}" if member.doc else ""
                    yield _wrap(_spelt(member) + words, "  - ", "    ")
            elif each.members:
                yield _wrap(", ".join(_spelt(member) for member in each.members), "  - ", "    ")


def _results(result: Declaration) -> Iterator[str]:
    yield from ("## Results", "", f"`GfResult`: {result.doc}", "")
    yield from ("| Code | Number | Meaning |", "|---|---|---|")
    for member in result.members:
        number = member.code.rpartition(" ")[2]
        yield f"| `{member.name}` | {number} | {_markdown(member.doc) or 'Success.'} |"


def generated_headers() -> dict[str, str]:
    with TemporaryDirectory() as folder:
        apply_plan(plan_output(load_model(SCHEMA), "needed", Path(folder)))
        paths = {part: Path(folder, f"game_{part}.h") for part in GENERATED}
        return {part: path.read_text("utf-8") for part, path in paths.items() if path.exists()}


def _generated() -> Iterator[str]:
    schema = tomllib.loads(SCHEMA.read_text("utf-8"))
    own_types = set(schema["type"])
    entries = {name for kind, tables in schema.items() if kind != "project" for name in tables}
    stem = re.compile(f"(?:{'|'.join(entries)})(?:_?task)?", re.IGNORECASE)
    seen = set()
    yield from ("", "## Generated code", "", ABOUT_GENERATED.rstrip())
    for part, header in generated_headers().items():
        listed = [each for each in public_declarations(header) if each.name not in own_types]
        for heading, section in groupby(listed, lambda each: each.heading):
            new: list[Declaration] = []
            repeated: list[Declaration] = []
            for each in section:
                form = stem.sub("", f"{each.code} {each.doc} {each.members and each.name}")
                (repeated if form in seen else new).append(each)
                seen.add(form)
            yield from ("", f"### {part.capitalize()}" + (f": {heading}" if heading else ""))
            yield from ("", *_entries(new)) if new else ()
            if repeated:
                names = ", ".join(f"`{each.name}`" for each in repeated)
                yield from ("", _wrap(f"Like their namesakes above: {names}.", "", ""))


def runtime_headers() -> dict[Path, str]:
    paths = sorted(ROOT.glob("runtime/*/*.h"), key=lambda path: (path.parent.name != "core", path))
    return {path: path.read_text("utf-8") for path in paths}


def _runtime() -> Iterator[str]:
    yield from ("", "## The runtime", "", "`NAME.h` includes each of these that its schema needs.")
    for path, header in runtime_headers().items():
        listed = [each for each in public_declarations(header) if each.name != "GfResult"]
        listed = [each for each in listed if f"`{each.code}`" not in SWITCHES]
        if listed:
            purpose = words_of(re.split(r"\n \*\n|(?<=\*/)", header)[0])
            yield from ("", f"### `{path.name}`", "", _wrap(_markdown(purpose), "", ""), "")
            yield from _entries(listed)


def page() -> str:
    core = public_declarations((ROOT / "runtime/core/gf_core.h").read_text("utf-8"))
    result = next(each for each in core if each.name == "GfResult")
    return "\n".join([OPENING, SWITCHES, *_results(result), *_generated(), *_runtime(), ""])


if __name__ == "__main__":
    if "--check" not in sys.argv:
        PAGE.write_text(page(), "utf-8", newline="\n")
    elif PAGE.read_text("utf-8") != page():
        sys.exit("docs/reference.md is out of date: run scripts/regenerate")
