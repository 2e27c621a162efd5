"""Keeps compiled templates where Python keeps bytecode: compiling is half of a small run."""

import importlib.util
import sys
from contextlib import suppress
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket


class TemplateCache(jinja2.FileSystemBytecodeCache):
    """As with bytecode, a folder that cannot be written only makes runs slower."""

    def __init__(self, settings: object) -> None:
        super().__init__(str(Path(importlib.util.cache_from_source(__file__)).parent))
        self._compiler = f"{jinja2.__version__} {settings}\n"

    def get_source_checksum(self, source: str) -> str:
        return super().get_source_checksum(self._compiler + source)

    def dump_bytecode(self, bucket: Bucket) -> None:
        if not sys.dont_write_bytecode:
            with suppress(OSError):
                super().dump_bytecode(bucket)
