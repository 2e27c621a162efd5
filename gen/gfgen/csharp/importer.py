"""From source files to a schema's text."""

from dataclasses import dataclass
from pathlib import Path

from gfgen.csharp.content import Content
from gfgen.csharp.draft import Draft
from gfgen.csharp.entries import Entries
from gfgen.csharp.layouts import Layouts
from gfgen.csharp.names import name_entries, name_fields
from gfgen.csharp.plain import Plain
from gfgen.csharp.reflection import Pipeline
from gfgen.csharp.repair import accepted_text
from gfgen.csharp.roots import add_roots
from gfgen.csharp.source.files import NOT_UTF8, File, find_files, read_file
from gfgen.csharp.source.program import Program
from gfgen.csharp.source.syntax import Place
from gfgen.errors import InputError


@dataclass(frozen=True)
class Imported:
    text: str
    warnings: list[str]  # Finished lines for stderr.
    draft: Draft
    undefined: list[str]  # What `#if` tested in the files that the schema comes from.


def _check_files(files: list[File], draft: Draft) -> None:
    for file in files:
        if not file.is_text:
            draft.warn(file.start, "this file is not UTF-8, so it is left out; save it as UTF-8")
        elif file.bad_line:
            message = "this file does not parse, so the types in it are not trusted"
            draft.warn(Place(file.path, file.bad_line), message)
    for entry in draft.entries:
        texts = (entry.doc, *(each.doc for each in entry.fields))
        if entry.place and any(NOT_UTF8 in each for each in texts):
            message = "some letters of its comments are lost, since this file is not UTF-8"
            draft.warn(Place(entry.place.file, 1), message)


def _warnings(draft: Draft) -> list[str]:
    unique = sorted(set(draft.warnings), key=lambda each: (each[0] is None, each))
    return [f"{place or 'gfgen import'}: warning: {message}" for place, message in unique]


def import_schema(
    sources: list[Path],
    file_name: str,
    types: list[str],
    defined: frozenset[str],
    pipeline: Pipeline | None,
) -> Imported:
    files = [read_file(path, order, defined) for order, path in enumerate(find_files(sources))]
    program = Program(files)
    layouts = Layouts(program, pipeline)
    entries = Entries(program, layouts.constants)
    content, draft = Content(layouts, entries), entries.draft
    try:
        add_roots(layouts, content, draft, types)
    except InputError as error:
        _check_files(files, draft)
        raise InputError(*_warnings(draft), *error.args) from None
    Plain(layouts, entries, content).add_all()
    draft.warnings += layouts.reflection.warnings
    _check_files(files, draft)
    if not draft.entries and not draft.stock:
        raise InputError(
            *_warnings(draft),
            "gfgen import: error: found no reader, Load<T>, IReference or TaskBase to import; "
            "name the game's types with --type",
        )

    draft.entries.sort(
        key=lambda each: (each.order[:2], len(each.order) == 2, each.order, each.name)
    )
    name_entries(draft.entries)
    for entry in draft.entries:
        name_fields(entry.fields, bool(entry.base))
    text = accepted_text(draft, file_name)

    readers = (layout.reader for layout in content.by_layout)
    used = {each.place.file for each in draft.entries if each.place}
    used |= {each.declared.place.file for each in readers if each and each.declared}
    undefined = {name for file in files if file.path in used for name in file.undefined}
    return Imported(text, _warnings(draft), draft, sorted(undefined))
