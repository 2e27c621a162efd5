"""The rollback example."""

import re

import pytest

from harness import CC, ROOT, SANITIZERS, WARNINGS, check, generate, gfgen, run

EXAMPLE = ROOT / "examples" / "rollback"
LINKS = [[], *(["--delay", delay, "--loss", loss] for delay in (0, 7, 30) for loss in (0, 60, 99))]
each_link = pytest.mark.parametrize("link", LINKS, ids=str)


@pytest.fixture(scope="module")
def rollback(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rollback")
    generated = generate(folder, (EXAMPLE / "schema.toml").read_text(encoding="utf-8"))
    sources = [*EXAMPLE.glob("*.c"), *generated.glob("*.c")]
    program = folder / "rollback"
    check([CC, "-std=c11", *WARNINGS, *SANITIZERS, f"-I{generated}", *sources, "-o", program])
    return program


def shown_in_readme():
    return (EXAMPLE / "README.md").read_text(encoding="utf-8")


@each_link
def test_both_games_end_as_one_that_never_rolled_back(rollback, tmp_path, link):
    output = check([rollback, *link], cwd=tmp_path, timeout=60)
    results = re.findall(r"score (\d+) to (\d+), checksum (\w+)", output)
    assert len(results) == 3 and len(set(results)) == 1
    assert min(map(int, results[0][:2])) > 0
    assert [int(count) > 20 for count in re.findall(r"(\d+) rollbacks", output)] == [True, True]
    assert not [*tmp_path.iterdir()]


def test_the_readme_shows_what_it_prints(rollback):
    """Checksums aside, which may change with a release."""
    assert re.sub(r"checksum \w+", "checksum ...", check([rollback])) in shown_in_readme()


@each_link
def test_inspect_shows_the_field_in_which_the_games_parted(rollback, tmp_path, link):
    done = run([rollback, "--part", *link], cwd=tmp_path, timeout=60)
    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout.splitlines()[0] in shown_in_readme()
    one, two = (
        gfgen("inspect", "--flat", tmp_path / name).stdout for name in ("one.sav", "two.sav")
    )
    pairs = zip(one.splitlines(), two.splitlines(), strict=True)
    [(left, right)] = [pair for pair in pairs if pair[0] != pair[1]]
    assert left.endswith('.data.hull": 80,') and right.endswith('.data.hull": 79,')
    assert f"< {left}\n---\n> {right}\n" in shown_in_readme()


@pytest.mark.parametrize("bad", ["--delay", "--delay 31", "--loss 100", "--loss 5x", "--pert"])
def test_bad_options_get_the_usage(rollback, bad):
    done = run([rollback, *bad.split()])
    assert (done.returncode, done.stdout) == (2, "") and done.stderr.startswith("usage: ")
