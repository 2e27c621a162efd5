"""gfgen as pip installs it, used away from the checkout. Nothing here needs the network."""

import os
import shutil
import sys
import sysconfig
import venv

import pytest

from harness import ROOT, check, generate, write
from projects import SCHEMA, CMakeProject, contents, needs

PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check", "--no-cache-dir"]
OFFLINE = ["--no-index", "--no-deps", "--no-build-isolation"]


@pytest.fixture
def source(tmp_path):
    for name in ("gen", "templates", "runtime", "cmake"):
        shutil.copytree(ROOT / name, tmp_path / "source" / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, tmp_path / "source")
    return tmp_path / "source"


def install(requirement, source):
    """Returns the bin/ of a new environment, which borrows only gfgen's dependencies."""
    folder = source.parent / "env"
    venv.create(folder, symlinks=True)
    (packages,) = folder.glob("lib/*/site-packages")
    write(packages / "zz_dependencies.pth", sysconfig.get_path("purelib"))
    python = folder / "bin/python"
    check([*PIP, "--python", python, "install", *OFFLINE, "--ignore-installed", requirement])
    shutil.rmtree(source)
    return folder / "bin"


@pytest.fixture(autouse=True)
def _away_from_the_checkout(monkeypatch, tmp_path):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.chdir(tmp_path)


@needs("cmake", "ninja")
def test_a_wheel(tmp_path, source):
    check([*PIP, "wheel", *OFFLINE, source, "--wheel-dir", tmp_path])
    programs = install(next(tmp_path.glob("*.whl")), source)
    package = check([programs / "gfgen", "--cmake-dir"]).strip()
    assert package.startswith(str(programs.parent))

    named = CMakeProject(tmp_path / "named")
    named.configure(f"-Dgfgen_DIR={package}")
    activated = CMakeProject(tmp_path / "activated")
    activated.env = {**os.environ, "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    activated.configure()
    for game in (named, activated):
        assert f"={programs}/gfgen\n" in (game.binary / "CMakeCache.txt").read_text()
        assert game.play() == "10"
    assert contents(named.generated) == contents(generate(tmp_path, SCHEMA))


@needs("git")
def test_a_git_url(tmp_path, source):
    git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "test"]):
        check([*git, *command])
    gfgen = install(f"git+{source.as_uri()}", source) / "gfgen"
    check([gfgen, "init", "game"])
    assert "buff_agent_start" in check([gfgen, "stubs", "game/schema.toml"])

    write(tmp_path / "art.toml", '[content.Lines]\nis = "list<string>"')
    write(tmp_path / "lines.json", '["one"]')
    check([gfgen, "pack", "art.toml", "lines.json", "--type", "Lines", "-o", "content"])
    assert (tmp_path / "content/lines.xnb").read_bytes().endswith(b"one")
