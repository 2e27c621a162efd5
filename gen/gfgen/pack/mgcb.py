"""Reads .mgcb files. Each line is an option of MGCB's command line, and holds until the next."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from gfgen.errors import did_you_mean, quote
from gfgen.pack.disk import Disk
from gfgen.pack.document import decode_text
from gfgen.pack.errors import PackError, Problem, SourceError
from gfgen.pack.names import check_encodable, fold

MAX_INCLUDES = 100
_SHORT = {"b": "build", "i": "importer", "p": "processor", "P": "processorparam", "w": "workingdir"}
_ACTIVE = (*_SHORT.values(), "copy", "compress", "compression", "define", "@")
# These pick folders, tools and targets that only MGCB has, or its fork in KNI.
_IGNORED = (
    *("outputdir", "intermediatedir", "platform", "profile", "config", "reference", "rebuild"),
    *("clean", "incremental", "quiet", "launchdebugger", "waitfordebugger", *"ontgfrcIqdas"),
    *("packagereference", "singlethread"),
)
_OPTION = re.compile(r"(?:/|--?)(@|\w+)(?:[:=](.*)|\s*)")


@dataclass(frozen=True)
class Item:
    """A /build or /copy line."""

    line: str  # As file:number.
    project_folder: Path
    path: Path
    relative: str  # The path from the project's folder, as the project spells it.
    link: str | None  # The name in the output, if the line gives one after a semicolon.
    is_copy: bool
    importer: str
    processor: str
    parameters: dict[str, str]


@dataclass
class Project:
    items: dict[object, Item] = field(default_factory=dict)  # A repeated item replaces the first.
    compress: bool = False
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def read_project(path: Path, disk: Disk) -> Project:
    reader = _Reader(path.parent, disk)
    reader.read(path)
    return reader.project


class _Reader:
    def __init__(self, root: Path, disk: Disk) -> None:
        self.project = Project()
        self._root = self._folder = root
        self._disk = disk
        self._importer = self._processor = ""
        self._parameters: dict[str, str] = {}
        self._symbols: dict[str, str] = {}
        self._conditions: list[bool] = []
        self._open_files: list[str] = []
        self._includes = 0

    def read(self, path: Path) -> None:
        try:
            text = decode_text(self._disk.read(path))
        except PackError as error:
            self.project.errors.append(Problem(str(error)).describe(path))
            return
        except SourceError as error:
            self.project.errors += [problem.describe(path) for problem in error.problems]
            return
        outer, self._folder = self._folder, path.parent
        self._open_files.append(os.path.realpath(path))
        for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
            try:
                self._line(line.lstrip(), f"{path}:{number}")
            except PackError as error:
                self.project.errors.append(f"{path}:{number}: error: {error}")
        self._open_files.pop()
        self._folder = outer

    def _line(self, line: str, where: str) -> None:
        if line.startswith("$"):
            self._directive(line)
        elif not line or line.startswith("#") or not all(self._conditions):
            pass
        elif option := _OPTION.fullmatch(line):
            name = _SHORT.get(option[1], option[1].lower() if option[1][1:] else option[1])
            self._option(name, option[2], where)
        elif line.rstrip().lower().endswith(".mgcb"):
            self._include(line.rstrip())
        elif os.path.isfile(self._disk.find(self._folder, line.rstrip())):  # noqa: PTH113
            self._add(line.rstrip(), False, where)
        else:
            raise PackError(f"expected an option such as /build:FILE, not {quote(line)}")

    def _directive(self, line: str) -> None:
        word, *rest = line.split(maxsplit=1)
        name, _, value = (part.strip() for part in "".join(rest).partition("="))
        if word == "$if":
            self._conditions.append(name in self._symbols and value in ("", self._symbols[name]))
        elif word == "$endif" and self._conditions:
            self._conditions.pop()
        elif word == "$endif":
            raise PackError("this $endif has no $if")
        elif word != "$set":
            raise PackError(f"expected $set, $if or $endif, not {quote(word)}")
        elif all(self._conditions):
            self._symbols[name] = value

    def _option(self, name: str, written: str | None, where: str) -> None:
        value = (written or "").strip()
        match name:
            case "build" | "copy":
                self._add(value, name == "copy", where)
            case "importer":
                self._importer = value
            case "processor":
                self._processor, self._parameters = value, {}
            case "processorparam":
                key, *rest = re.split("[=:]", written or "", maxsplit=1)
                self._parameters[key.strip()] = "".join(rest)
            case "compress" if value.lower() in ("", "true", "false"):
                self.project.compress = value.lower() != "false"
            case "compress":
                raise PackError(f"/compress is True or False, not {quote(value)}")
            case "compression":
                if value.lower() not in ("", "default"):
                    self.project.warnings.append(
                        f"{where}: warning: {quote(value)} is ignored; /compress gives MGCB's LZ4"
                    )
            case "define":
                self._directive(f"$set {value}")
            case "workingdir":
                self._folder = self._disk.find(self._folder, value)
                if len(self._open_files) == 1:
                    self._root = self._folder
            case "@":
                self._include(value)
            case _ if name not in _IGNORED:
                advice = did_you_mean(name, _ACTIVE + _IGNORED)
                raise PackError(f"MGCB has no option {quote(name)}{advice}")

    def _include(self, written: str) -> None:
        path = self._disk.find(self._folder, written)
        self._includes += 1
        if "\0" in written or os.path.realpath(path) in self._open_files:
            raise PackError(f"{quote(written)} cannot be included in itself")
        if self._includes > MAX_INCLUDES:
            raise PackError(f"a project may include at most {MAX_INCLUDES} files")
        self.read(path)

    def _add(self, value: str, is_copy: bool, where: str) -> None:
        source, link, *_ = (*(part.strip() for part in value.replace("\\", "/").split(";")), "")
        if not source or "\0" in source:
            raise PackError(f"expected the name of a file, not {quote(source)}")
        check_encodable(value)
        try:
            relative = Path(os.path.relpath(self._folder / source, self._root)).as_posix()
        except ValueError:  # It is on another drive.
            relative = source
        path = self._disk.find(self._folder, source)
        settings = self._importer, self._processor, dict(self._parameters)
        item = Item(where, self._root, path, relative, link or None, is_copy, *settings)
        self.project.items[is_copy, fold(relative), fold(link)] = item
