"""Sets up and builds small games, as the tests of the build integration need them."""

import os
import resource
import shutil
import sys
from pathlib import Path

import pytest

from harness import CC, ROOT, check, run, write

SCHEMA = """
[type.Bullet.fields]
damage = { type = "i32", default = 10 }
[pool.Bullet]
"""
SINGLE = '[project]\noutput = "single"\n'
FIRST_RELEASE = ROOT / "tests/compat/output/0.1"
MAIN = r"""
#include <stdio.h>
#include "game.h"

int main(void) {
    BulletPool pool;
    if (bullet_pool_init(&pool, NULL) != GF_OK) {
        return 1;
    }
    printf("%d", (int)bullet_acquire(&pool)->damage);
    bullet_pool_destroy(&pool);
    return 0;
}
"""
GAME = """
gfgen_add_library(code SCHEMA game.toml)
add_executable(game main.c)
target_link_libraries(game PRIVATE code)
"""
CHECKOUT = [f"-Dgfgen_DIR={ROOT / 'cmake'}", f"-DGFGEN_PYTHON={sys.executable}"]


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {' and '.join(missing)}")


needs_libcurl = pytest.mark.skipif(
    run([CC, "-E", "-"], input="#include <curl/curl.h>").returncode != 0, reason="needs libcurl"
)


def limit_file_size(size, *arguments):
    """Runs gfgen as if on a full disk. Unlike a file's permissions, this also stops root."""
    return run(
        [sys.executable, "-B", ROOT / "gen/gfgen", *arguments],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
    )


def stamps(folder):
    """The modification time of each file below the folder."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.stat().st_mtime_ns for path in files}


def contents(folder):
    return {name: (folder / name).read_bytes() for name in stamps(folder)}


def replace(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def gfgen_command(folder):
    """Writes a `gfgen` into the folder, and returns an environment with it on the PATH."""
    script = f'#!/bin/sh\nexec "{sys.executable}" "{ROOT}/gen/gfgen" "$@"\n'
    write(folder / "gfgen", script).chmod(0o755)
    return {**os.environ, "PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}


def without_python(folder):
    """An environment whose PATH has the build tools, and neither Python nor gfgen."""
    folder.mkdir()
    # ccache's stand-in for a compiler would look for the real one on the new PATH.
    path = os.pathsep.join(each for each in os.get_exec_path() if "ccache" not in each)
    for tool in (CC, "as", "ld", "ar", "ranlib", "uname", "mkdir", "touch", "true"):
        if found := shutil.which(tool, path=path):
            (folder / Path(tool).name).symlink_to(found)
    # CMake and Ninja may be Python wrappers, so the real programs are asked for.
    script = write(folder / "where.cmake", 'message("${CMAKE_COMMAND}")')
    (folder / "cmake").symlink_to(run(["cmake", "-P", script]).stderr.strip())
    (folder / "make").symlink_to(shutil.which("make"))
    return {**os.environ, "PATH": str(folder)}


class CMakeProject:
    """A game in a folder whose name has a space, brackets and Chinese in it."""

    def __init__(self, parent, body=GAME, package="find_package(gfgen REQUIRED)"):
        self.source, self.binary = parent / "my [new] 游戏", parent / "out dir"
        self.generated = self.source / "generated"
        self.env = None
        head = "cmake_minimum_required(VERSION 3.21)\nproject(game LANGUAGES C)"
        self.write("CMakeLists.txt", f"{head}\n{package}\n{body}")
        self.write("game.toml", SCHEMA)
        self.write("main.c", MAIN)

    def write(self, name, text):
        return write(self.source / name, text)

    def _cmake(self, arguments, succeeds):
        """Returns the output as one line, since CMake wraps its messages."""
        done = run(["cmake", *arguments], env=self.env)
        assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
        return " ".join((done.stdout + done.stderr).split())

    def configure(self, *options, generator="Ninja", succeeds=True):
        folders = ["-S", self.source, "-B", self.binary]
        return self._cmake([*folders, "-G", generator, *options], succeeds)

    def build(self, *options, succeeds=True):
        return self._cmake(["--build", self.binary, *options], succeeds)

    def play(self, program="game"):
        self.build()
        return check([self.binary / program], cwd=self.source)
