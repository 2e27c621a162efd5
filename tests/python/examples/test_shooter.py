"""The shooter example, built as a user builds it and played without a window, under sanitizers."""

import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest

from harness import ROOT, SANITIZERS, WARNINGS, check, run
from projects import CHECKOUT, needs, replace

pytestmark = [
    needs("cmake", "ninja"),
    pytest.mark.skipif(not shutil.which("sdl2-config"), reason="needs SDL2 (libsdl2-dev)"),
]


class Shooter:
    def __init__(self, folder):
        self.source, self.binary = folder / "shooter", folder / "build"
        self.command = [self.binary / "shooter", "--headless", "--seed"]
        example = ROOT / "examples" / "shooter"
        shutil.copytree(example, self.source, ignore=shutil.ignore_patterns("build"))
        flags = "-DCMAKE_C_FLAGS=" + " ".join(["-O1", *WARNINGS, *SANITIZERS])
        check(["cmake", "-S", self.source, "-B", self.binary, "-G", "Ninja", flags, *CHECKOUT])
        self.build()

    def build(self):
        check(["cmake", "--build", self.binary])

    @contextmanager
    def edited(self, name, old, new):
        path = self.source / "assets" / name
        original = path.read_bytes()
        try:
            replace(path, old, new)
            self.build()
            yield
        finally:
            path.write_bytes(original)
            self.build()

    @contextmanager
    def playing(self, seed=7):
        """Gives a function from a command to the state after it, and checks the game's end."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen([*self.command, str(seed)], text=True, **pipes) as game:

            def send(command):
                print(command, file=game.stdin, flush=True)
                line = game.stdout.readline()
                assert "title=" in line, game.stderr.read()
                return parse(line)

            yield send
            assert game.communicate(timeout=60) == ("leaked_bytes=0 misuse=0\n", "")
            assert game.returncode == 0


def parse(line):
    pairs = re.findall(r"(\w+)=(.*?)(?= \w+=|$)", line)
    return {key: int(text) if text.isdigit() else text for key, text in pairs}


@pytest.fixture(scope="module")
def shooter(tmp_path_factory):
    return Shooter(tmp_path_factory.mktemp("shooter"))


def test_ten_thousand_frames_allocate_only_between_levels(shooter):
    with shooter.playing() as send:
        states = [send("play 250") for _ in range(40)]
    last = states[-1]
    assert last["frames"] == 10_000 and last["cleared"] >= 4
    assert len({state["title"] for state in states}) == 3
    assert max(state["enemies"] for state in states) >= 8
    assert max(state["buffs"] for state in states) >= 2
    assert min(state["particles"] for state in states) >= 50_000
    assert last["allocations"] > states[0]["allocations"] > 0
    assert last["play_allocations"] == 0


def test_a_seed_decides_the_game_and_its_picture(shooter, tmp_path):
    def result(seed):
        with shooter.playing(seed) as send:
            state = send("play 700")
            send(f"screenshot {tmp_path / 'shot.bmp'}")
        del state["allocations"]  # Those of a background load depend on its threads' timing.
        return state, (tmp_path / "shot.bmp").read_bytes()

    first, again, other = result(1), result(1), result(2)
    assert first[0]["score"] > 0
    assert first == again
    assert first[0] != other[0] and first[1] != other[1]


def test_reload_picks_up_a_repacked_level_and_enemy(shooter, tmp_path):
    with shooter.playing() as send:
        before = send("play 200")
        assert before["title"] == "The Violet Reach" and before["enemies"] > 0
        with (
            shooter.edited("levels/1.toml", "The Violet Reach", "Repacked"),
            shooter.edited("enemies/dart.toml", "health = 3", "health = 1\nscore = 1000000"),
        ):
            assert send("play 1")["title"] == "The Violet Reach"
            after = send("reload")
        assert (after["title"], after["enemies"], after["error"]) == ("Repacked", 0, "")
        assert send("play 300")["score"] >= 1_000_000
        send(f"screenshot {tmp_path / 'shot.bmp'}")  # With the reloaded fonts and sprites.


def test_a_bad_reload_keeps_the_old_level(shooter):
    with shooter.playing() as send:
        send("play 1")
        with shooter.edited("levels/1.toml", "count = 8", "count = -1"):
            assert "wave 1 needs an enemy and a count of 1 to 1000" in send("reload")["error"]
        assert send("play 200")["enemies"] > 0
        assert send("reload")["error"] == ""


def test_losing_the_ship_starts_the_level_again(shooter):
    with shooter.playing() as send:
        send("play 1")
        with shooter.edited("enemies/dart.toml", "radius = 20", "radius = 2000"):
            send("reload")
        states = [send("play 30") for _ in range(40)]
    lost = [state["hull"] for state in states].index(0)
    revived = next(state for state in states[lost:] if state["hull"])
    assert states[lost]["score"] > 0
    assert (revived["hull"], revived["score"], revived["enemies"]) == (5, 0, 0)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda content: (content / "sprites/dart.xnb").unlink(), "sprites/dart.xnb"),
        (lambda content: (content / "sprites/dart.xnb").rename(content / "levels/1.xnb"), "type"),
    ],
)
def test_bad_content_ends_the_game_with_its_cause(shooter, tmp_path, spoil, message):
    content = shutil.copytree(shooter.binary / "content", tmp_path / "content")
    spoil(content)
    done = run([*shooter.command, 7, "--content", content], input="play 1\n", timeout=60)
    assert (done.returncode, done.stdout) == (1, "leaked_bytes=0 misuse=0\n")
    assert "'levels/1'" in done.stderr and message in done.stderr
