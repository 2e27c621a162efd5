"""Measures the generator's time, and what each added pool costs a game's build."""

import os
import shlex
import subprocess
import tempfile
from pathlib import Path

from processes import GFGEN, cost_of, record, scratch_folder, wanted

CC = shlex.split(os.environ.get("CC", "cc"))
ROUNDS_BY_TYPES = {20: 7, 100: 5, 1000: 3, 10000: 1}
FEW_POOLS, MANY_POOLS = 10, 50

_TYPE = """
[type.Thing{n}]
doc = "One of many."
[type.Thing{n}.fields]
position = "{vector}"
health = {{ type = "i32", default = {n}, doc = "Hit points." }}
team = {{ type = "Team", default = "Enemy" }}
label = "string<16>"
path = "list<vec2>"
target = "handle<Thing0>"
"""
_TEAM = '[enum.Team]\nvalues = ["Player", "Enemy"]\n'
_USES = (
    '[pool.Thing{n}]\nhooks = ["release"]\n',
    '[content.Thing{n}]\nclass = "Game.Thing{n}"\n',
    '[pool.Thing{n}]\nlayout = "soa"\n',
    '[task.Thing{n}]\nhooks = ["finish"]\n',
    "[cache.Thing{n}]\n",
)


def mixed_schema(types: int, vector: str = "vec2") -> str:
    """Every type has a pool, a cache, a task pool or a content entry."""
    entries = ((_TYPE + _USES[n % len(_USES)]).format(n=n, vector=vector) for n in range(types))
    return _TEAM + "".join(entries)


def generate(scratch: Path, schema: str, status: int = 0) -> tuple[float, Path]:
    """Generates into a new folder. Returns the time that took, and the folder."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    (folder / "game.toml").write_text(schema, encoding="utf-8")
    return cost_of([*GFGEN, folder / "game.toml"], status).seconds, folder / "generated"


def measure_generating(scratch: Path, work: str, vector: str, status: int) -> None:
    for types, rounds in ROUNDS_BY_TYPES.items():
        schema = mixed_schema(types, vector)
        best = min(generate(scratch, schema, status)[0] for _ in range(rounds))
        record(work, f"{types} types", best, "s")


def pool_costs(scratch: Path, pools: int) -> tuple[int, float, int]:
    """Lines, compile time and machine code, with the same types whatever the number of pools."""
    schema = _TEAM + "".join(_TYPE.format(n=n, vector="vec2") for n in range(MANY_POOLS))
    _, folder = generate(scratch, schema + "".join(f"[pool.Thing{n}]\n" for n in range(pools)))
    lines = sum(path.read_text(encoding="utf-8").count("\n") for path in folder.glob("game*"))
    built = folder / "pools.o"
    command: list[str | Path] = [*CC, "-std=c11", "-O2", "-c", folder / "game_pools.c", "-o", built]
    seconds = min(cost_of(command).seconds for _ in range(3))
    sections = subprocess.check_output(["size", "-A", built], text=True).splitlines()
    code = sum(int(line.split()[1]) for line in sections if line.startswith((".text", "__text")))
    return lines, 1000 * seconds, code


def measure_pools(scratch: Path, work: str) -> None:
    few, many = pool_costs(scratch, FEW_POOLS), pool_costs(scratch, MANY_POOLS)
    units = {"lines": "lines", "compile time": "ms", "machine code": "bytes"}
    for (who, unit), before, after in zip(units.items(), few, many, strict=True):
        record(work, who, (after - before) / (MANY_POOLS - FEW_POOLS), unit)


def main() -> None:
    with scratch_folder() as scratch:
        for work, vector, status in (("generate", "vec2", 0), ("refuse a schema", "vec5", 2)):
            if wanted(work):
                measure_generating(scratch, work, vector, status)
        if wanted("per added pool"):
            measure_pools(scratch, "per added pool")


if __name__ == "__main__":
    main()
