"""The shooter example, built as a user builds it and played without a window, under sanitizers."""

import re
import shutil
import subprocess
import zlib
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
    def playing(self, *options, seed=7):
        """Gives a function from a command to the state after it, and checks the game's end."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen([*self.command, str(seed), *options], text=True, **pipes) as game:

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


def moment(state):
    return state["tick"], state["checksum"], state["title"]


def picture(send, folder):
    send(f"screenshot {folder / 'shot.bmp'}")
    return (folder / "shot.bmp").read_bytes()


@pytest.fixture(scope="module")
def shooter(tmp_path_factory):
    return Shooter(tmp_path_factory.mktemp("shooter"))


@pytest.fixture(scope="module")
def unbroken(shooter, tmp_path_factory):
    """A run that never loads or rewinds: its state and a save, by tick."""
    folder, states, saves = tmp_path_factory.mktemp("saves"), {}, {}
    with shooter.playing() as send:
        for tick in range(100, 3001, 100):
            states[tick], saves[tick] = send("play 100"), folder / f"{tick}.sav"
            assert send(f"save {saves[tick]}")["error"] == ""
    assert len({state["checksum"] for state in states.values()}) == len(states)
    assert (states[700]["title"], states[2600]["title"]) == ("The Violet Reach", "Ember Drift")
    return states, saves


@pytest.fixture
def content(shooter, tmp_path):
    return shutil.copytree(shooter.binary / "content", tmp_path / "content")


def test_ten_thousand_frames_allocate_only_between_levels(shooter):
    with shooter.playing() as send:
        states = [send("play 250") for _ in range(40)]
    last = states[-1]
    assert last["tick"] == 10_000 and last["cleared"] >= 4
    assert len({state["title"] for state in states}) == 3
    assert max(state["enemies"] for state in states) >= 8
    assert max(state["buffs"] for state in states) >= 2
    assert min(state["particles"] for state in states) >= 50_000
    assert last["allocations"] > states[0]["allocations"] > 0
    assert max(state["history"] for state in states) >= 300
    assert last["play_allocations"] == 0


def test_a_seed_decides_the_game_and_its_picture(shooter, tmp_path):
    def result(seed):
        with shooter.playing(seed=seed) as send:
            state = send("play 700")
            pixels = picture(send, tmp_path)
        del state["allocations"]  # Those of a background load depend on its threads' timing.
        return state, pixels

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
        picture(send, tmp_path)  # With the reloaded fonts and sprites.


def test_a_bad_reload_keeps_the_old_level(shooter):
    with shooter.playing() as send:
        send("play 1")
        with shooter.edited("levels/1.toml", "count = 8", "count = -1"):
            assert "wave 1 needs an enemy and a count of 1 to 1000" in send("reload")["error"]
        with shooter.edited("levels/1.toml", "count = 8", "count = 600"):
            assert "it has over 1000 enemies" in send("reload")["error"]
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

        # A rewind goes back through the next restart, to before the ship was lost.
        while [state["hull"] for state in states[-2:]] != [0, 5]:
            assert len(states) < 100
            states.append(send("play 30"))
        rewound = send("rewind 210")
        assert moment(rewound) == moment(states[-8]) and rewound["hull"] > 0
        assert moment(send("play 210")) == moment(states[-1])
        assert send("play 1")["play_allocations"] == 0


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda content: (content / "sprites/dart.xnb").unlink(), "sprites/dart.xnb"),
        (lambda content: (content / "sprites/dart.xnb").rename(content / "levels/1.xnb"), "type"),
    ],
)
def test_bad_content_ends_the_game_with_its_cause(shooter, content, spoil, message):
    spoil(content)
    done = run([*shooter.command, 7, "--content", content], input="play 1\n", timeout=60)
    assert (done.returncode, done.stdout) == (1, "leaked_bytes=0 misuse=0\n")
    assert "'levels/1'" in done.stderr and message in done.stderr


# ---- Scenes ----


def test_the_next_level_keeps_shared_assets_and_frees_the_rest(shooter, content, unbroken):
    states, saves = unbroken
    with shooter.playing("--content", content) as send:
        first = send(f"load {saves[1700]}")
        assert first["title"] == "The Violet Reach"
        shutil.rmtree(content / "enemies")  # Level 2 has the same ones, and another sky.
        shutil.rmtree(content / "sprites")
        second = send("play 900")
    assert moment(second) == moment(states[2600])
    assert second["assets"] == first["assets"]


# ---- Saves ----


@pytest.mark.parametrize("tick", [700, 2600], ids=["first level", "another level"])
def test_a_new_process_plays_on_from_a_save_as_if_it_had_never_stopped(
    shooter, unbroken, tmp_path, tick
):
    states, saves = unbroken
    assert states[tick]["enemies"] > 0 and states[tick]["buffs"] > 0
    with shooter.playing(seed=99) as send:
        loaded = send(f"load {saves[tick]}")
        assert moment(loaded) == moment(states[tick])
        assert loaded["particles"] == 50_000
        picture(send, tmp_path)
        last = send(f"play {3000 - tick}")
    assert moment(last) == moment(states[3000])
    assert (last["assets"], last["play_allocations"]) == (states[3000]["assets"], 0)


def test_every_save_loads_over_any_level_and_after_a_reload(shooter, unbroken):
    states, saves = unbroken
    with shooter.playing() as send:
        for early in range(200, 1500, 300):
            for tick in (early, early + 1500):
                assert send(f"load {saves[tick]}")["history"] == 0
                state = send("play 100")
                assert moment(state) == moment(states[tick + 100])
                assert state["assets"] == states[tick + 100]["assets"]
            send("reload")
    assert state["play_allocations"] == 0


def resealed(data):
    """Gives a changed save the CRC that hides the change."""
    return data[:-4] + zlib.crc32(data[:-4]).to_bytes(4, "big")


def test_a_failed_load_says_why_and_changes_nothing(shooter, unbroken, content, tmp_path):
    states, saves = unbroken
    good, path = saves[2600].read_bytes(), tmp_path / "bad.sav"
    spoilers = [
        (lambda data: b"", "empty"),
        (lambda data: b"some text", "not a gfgen save"),
        (lambda data: data[:-100], "damaged"),
        (lambda data: data[:2000] + bytes([data[2000] ^ 1]) + data[2001:], "damaged"),
        (lambda data: resealed(data.replace(b"levels/2", b"levels/9")), "levels/9"),
        (lambda data: resealed(data.replace(b"levels/2", b"levels/1", 1)), "level is not"),
        (lambda data: resealed(data.replace(b"Spread", b"Sprint")), "Sprint"),
    ]
    with shooter.playing("--content", content) as send:
        before = send("play 700")

        def refused(file, message):
            after = send(f"load {file}")
            assert message in after["error"]
            assert moment(after) == moment(before)
            assert (after["assets"], after["history"]) == (before["assets"], before["history"])

        refused(path, "bad.sav")
        for spoil, message in spoilers:
            path.write_bytes(spoil(good))
            refused(path, message)
        (content / "skies/ember.xnb").unlink()
        refused(saves[2600], "skies/ember")

        assert moment(send("rewind 100")) == moment(states[600])
        assert moment(send("play 400")) == moment(states[1000])
        assert send(f"load {saves[700]}")["error"] == ""


def test_a_save_is_refused_once_its_level_has_lost_an_enemy_that_it_needs(shooter, unbroken):
    states, saves = unbroken
    with shooter.playing() as send:
        with shooter.edited("levels/1.toml", "enemies/warden", "enemies/wasp"):
            before = send("reload")
            to_come, alive = send(f"load {saves[700]}"), send(f"load {saves[1200]}")
        assert "its level has no enemy 'enemies/warden'" in to_come["error"]
        assert "'enemies/warden' has live objects" in alive["error"]
        assert (moment(alive), alive["assets"]) == (moment(before), before["assets"])
        send("reload")
        assert moment(send(f"load {saves[700]}")) == moment(states[700])


def test_a_save_that_cannot_be_written_says_so(shooter, tmp_path):
    (tmp_path / "file").touch()
    with shooter.playing() as send:
        assert "quick.sav" in send(f"save {tmp_path / 'file' / 'quick.sav'}")["error"]
        assert send(f"save {tmp_path / 'quick.sav'}")["error"] == ""


# ---- Rewinding ----


def test_a_rewind_returns_to_any_tick_and_allocates_nothing(shooter, unbroken):
    states, _ = unbroken
    with shooter.playing() as send:
        first = send("play 650")
        past = [first, *(send("play 1") for _ in range(300))]
        for ticks in (1, 1, 7, 19, 20, 21, 40, 191):
            del past[-ticks:]
            state = send(f"rewind {ticks}")
            assert moment(state) == moment(past[-1])
            assert state["particles"] == past[-1]["particles"]
        last = send("play 350")
    assert moment(last) == moment(states[1000])
    assert last["allocations"] == first["allocations"]


def test_a_rewind_stops_at_the_oldest_snapshot(shooter, unbroken):
    states, _ = unbroken
    with shooter.playing() as send:
        assert send("rewind 10")["tick"] == 0
        send("play 1001")
        assert moment(send("rewind 100000")) == moment(states[700])
        assert moment(send("rewind 1")) == moment(states[700])
        assert moment(send("play 400")) == moment(states[1100])


def test_a_rewind_stops_at_a_load_a_change_of_level_and_a_reload(shooter, unbroken, tmp_path):
    states, saves = unbroken
    second = min(tick for tick in states if states[tick]["title"] == "Ember Drift")
    with shooter.playing() as send:
        send("play 50")
        send(f"load {saves[second - 100]}")
        send("play 1")
        assert moment(send("rewind 300")) == moment(states[second - 100])

        send("play 100")
        start = send("rewind 300")
        assert start["title"] == "Ember Drift" and second - 100 <= start["tick"] < second
        assert moment(send(f"play {second + 200 - start['tick']}")) == moment(states[second + 200])

        reloaded = send("reload")
        send("play 200")
        assert moment(send("rewind 300")) == moment(reloaded)
        picture(send, tmp_path)


# ---- The inspector ----


def test_the_inspector_shows_a_field_that_nothing_else_draws(shooter, tmp_path):
    def pictures(worth):
        with (
            shooter.edited("enemies/dart.toml", "health = 3", f"health = 99\nscore = {worth}"),
            shooter.playing() as send,
        ):
            before = send("play 200")
            plain = picture(send, tmp_path)
            send("inspector")
            inspected = picture(send, tmp_path)
            assert send("inspector") == before
        return plain, inspected

    (plain, inspected), (other_plain, other_inspected) = pictures(111), pictures(222)
    assert plain == other_plain and inspected != other_inspected
