"""Checks the C codecs against references that are easier to reach from Python."""

import ctypes
import hashlib
import json
import os
import random
import subprocess
from ctypes import c_size_t
from pathlib import Path

import pytest
from PIL import Image

from gfgen.emit.runtime import runtime_path
from gfgen.resources import RUNTIME

SHIM = """
#include "gf_lzx.h"
#include "gf_pixels.h"

int unpack(const uint8_t *in, size_t in_size, uint8_t *out, size_t out_size) {
    return gfi_lzx_decode(&(GfiHost){0}, in, in_size, out, out_size, &(GfiLzxFault){0});
}

int convert(int format, int width, int height, const uint8_t *in, size_t in_size, void *out) {
    GfTexture2D texture = {format, width, height, {&(GfBytes){in, in_size}, 1}};
    return gf_texture2d_rgba8(&texture, 0, out, (size_t)width * height * 4);
}
"""


@pytest.fixture(scope="module")
def codecs(tmp_path_factory):
    if os.name != "posix":
        pytest.skip("builds a shared library with cc")
    folder = tmp_path_factory.mktemp("codecs")
    (folder / "shim.c").write_text(SHIM)
    sources = [runtime_path(f"gf_{name}.c") for name in ("core", "lzx", "pixels")]
    includes = [f"-I{part}" for part in RUNTIME.iterdir()]
    command = ["cc", "-std=c11", "-shared", "-fPIC", *includes, "shim.c", *sources]
    subprocess.run([*command, "-o", "codecs.so"], cwd=folder, check=True)
    return ctypes.CDLL(str(folder / "codecs.so"))


@pytest.mark.parametrize("size", [(64, 64), (13, 6), (1, 1)])
@pytest.mark.parametrize(("surface", "bcn"), [(4, 1), (5, 2), (6, 3)])
def test_dxt_matches_pillow(codecs, surface, bcn, size):
    blocks = random.Random(surface).randbytes(16 * 16 * 16)
    out = ctypes.create_string_buffer(size[0] * size[1] * 4)
    assert codecs.convert(surface, *size, blocks, c_size_t(len(blocks)), out) == 0
    assert out.raw == Image.frombytes("RGBA", size, blocks, "bcn", bcn).tobytes()


def test_lzx_files_of_the_corpus_have_their_payloads(codecs):
    if "GFGEN_XNB_CORPUS" not in os.environ:
        pytest.skip("GFGEN_XNB_CORPUS is not set")
    folder = Path(os.environ["GFGEN_XNB_CORPUS"]) / "real"
    entries = json.loads((folder / "expected.json").read_bytes())
    compressed = [entry for entry in entries if entry["compression"] == "lzx"]
    assert compressed
    for entry in compressed:
        chunks = (folder / entry["path"]).read_bytes()[14:]
        out = ctypes.create_string_buffer(entry["payload_size"])
        assert codecs.unpack(chunks, c_size_t(len(chunks)), out, c_size_t(len(out))) == 0
        assert hashlib.sha256(out.raw).hexdigest() == entry["payload_sha256"], entry["path"]
