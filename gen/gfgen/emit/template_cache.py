"""Keeps compiled templates where Python keeps bytecode: compiling is half of a small run."""

import hashlib
import importlib.util
import sys
from contextlib import suppress
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket

_DIGEST_BYTES = hashlib.sha256().digest_size


class TemplateCache(jinja2.BytecodeCache):
    """A damaged file, or a folder that cannot be written, only makes a run slower.

    Each file starts with a hash of the rest, since damaged bytecode may load and then misbehave.
    """

    def __init__(self, settings: object) -> None:
        self._folder = Path(importlib.util.cache_from_source(__file__)).parent
        self._compiler = f"{jinja2.__version__} {settings}\n"

    def _path(self, bucket: Bucket) -> Path:
        return self._folder / f"__jinja2_{bucket.key}.cache"

    def get_source_checksum(self, source: str) -> str:
        return super().get_source_checksum(self._compiler + source)

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            data = self._path(bucket).read_bytes()
            digest, code = data[:_DIGEST_BYTES], data[_DIGEST_BYTES:]
            if digest == hashlib.sha256(code).digest():
                bucket.bytecode_from_string(code)

    def dump_bytecode(self, bucket: Bucket) -> None:
        if not sys.dont_write_bytecode:
            code = bucket.bytecode_to_string()
            with suppress(OSError):
                self._path(bucket).write_bytes(hashlib.sha256(code).digest() + code)
