"""Turns the items of a content project into sources, named as MGCB names them."""

import os
import posixpath
import re
from dataclasses import replace
from pathlib import Path

from gfgen.errors import quote
from gfgen.pack.disk import Disk
from gfgen.pack.errors import PackError, UnsupportedError
from gfgen.pack.mgcb import Item, read_project
from gfgen.pack.names import clean, fold, leads_up
from gfgen.pack.options import Options
from gfgen.pack.processors import kind_of, options_of
from gfgen.pack.sources import COPY, Selection, Source


def add_project(selection: Selection, path: Path, options: Options, disk: Disk) -> None:
    project = read_project(path, disk)
    selection.errors += project.errors
    selection.warnings += project.warnings
    options = replace(options, lz4=options.lz4 or project.compress)
    sources = []
    for item in project.items.values():
        try:
            sources.append(_source(item, options, selection.warnings))
        except UnsupportedError as error:
            selection.not_built.append(f"{item.line}: not built: {item.relative}: {error}")
        except PackError as error:
            selection.errors.append(f"{item.line}: error: {error}")
    # Of the items that give one file, MGCB leaves the last, and it copies after it builds.
    kept = {fold(each.file): each for each in sorted(sources, key=lambda each: each.kind == COPY)}
    for source in sources:
        last = kept[fold(source.file)]
        if (last.path, last.kind, last.options) == (source.path, source.kind, source.options):
            selection.add(source)
        else:
            selection.not_built.append(
                f"{source.line}: not built: {source.path}: {last.path} gives {quote(last.file)} "
                "too, and replaces it, as in MGCB; rename one"
            )


def _source(item: Item, options: Options, warnings: list[str]) -> Source:
    def warn(message: str) -> None:
        warnings.append(f"{item.line}: warning: {item.relative}: {message}")

    kind = COPY if item.is_copy else kind_of(item)
    name = _name(item)
    if not os.path.lexists(item.path):
        raise PackError(f"there is no file {item.path}")
    if not item.is_copy:
        options = options_of(item, kind, options, warn)
    return Source(item.path, name, kind, options, item.line, item.project_folder)


def _name(item: Item) -> str:
    name = clean(item.link or item.relative)
    if leads_up(name) or name == "." or re.match("/|[A-Za-z]:", name):
        option = "copy" if item.is_copy else "build"
        raise PackError(
            f"{quote(name)} would lie outside the output folder; give it a name inside, "
            f"as in /{option}:{item.relative};{posixpath.basename(item.relative)}"
        )
    if not item.is_copy:
        for extension in (item.path.suffix, ".xnb") if item.link else (item.path.suffix,):
            if extension and name.lower().endswith(extension.lower()):
                name = name[: -len(extension)]
        if not posixpath.basename(name).strip("."):
            raise PackError(f"{quote(item.link or item.relative)} leaves the asset no name")
    return name
