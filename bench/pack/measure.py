"""Measures `gfgen pack` on content projects of 100 and 1,000 sources, and on one large source.

It prints JSON lines, as the other benchmarks do.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ROUNDS = 2
# In every 20 sources.
MIX = {"png": 13, "wav": 3, "spritefont": 1, "ogg": 1, "txt": 2}


def record(work: str, who: str, value: float, unit: str) -> None:
    row = {"work": work, "who": who, "value": float(f"{value:.6g}"), "unit": unit}
    print(json.dumps(row), flush=True)


def write_sources(folder: Path) -> None:
    """One of each kind, and a large image."""
    sys.path += [str(ROOT / each) for each in ("gen", "tests/python/support", "tests/python/pack")]
    from PIL import Image

    from made_inputs import spritefont, tone, truetype

    tile = Image.frombytes("RGBA", (64, 64), random.Random(1).randbytes(64 * 64 * 4))
    tile.resize((256, 256)).save(folder / "source.png")
    tile.resize((4096, 4096), Image.Resampling.NEAREST).save(folder / "large.png")
    (folder / "source.wav").write_bytes(tone("WAV"))
    (folder / "source.ogg").write_bytes(tone("OGG"))
    (folder / "source.txt").write_text("A level.\n" * 1000)
    (folder / "source.spritefont").write_text(spritefont(Size=48))
    (folder / "Boxes.ttf").write_bytes(truetype())
    (folder / "game.toml").write_text("[content.GfTexture2D]")


def write_project(folder: Path, count: int, large_images: int = 0) -> Path:
    kinds = [kind for kind, share in MIX.items() for _ in range(share)]
    lines = [f"/build:large.png;large{number}" for number in range(large_images)]
    for number in range(count):
        kind = kinds[number % len(kinds)]
        file = folder / f"part{number % 10}" / f"{number}.{kind}"
        file.parent.mkdir(exist_ok=True)
        file.write_bytes((folder / f"source.{kind}").read_bytes())
        lines.append(f"/{'copy' if kind == 'txt' else 'build'}:{file.relative_to(folder)}")
    project = folder / "Content.mgcb"
    project.write_text("\n".join(lines))
    return project


def pack(project: Path) -> tuple[float, float]:
    """Packs into a new folder. Returns the CPU seconds, and the peak memory in MiB."""
    with tempfile.TemporaryDirectory() as output:
        schema = project.with_name("game.toml")
        command = [sys.executable, "-m", "gfgen", "pack", schema, project, "-o", output, "-q"]
        process = subprocess.Popen(command, env={**os.environ, "PYTHONPATH": str(ROOT / "gen")})
        _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        sys.exit(f"benchmark failed: {command}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (
        1 << (20 if sys.platform == "darwin" else 10)
    )


def main() -> None:
    if sys.argv[1:2] == ["--write"]:
        write_sources(Path(sys.argv[2]))
        return
    if os.environ.get("GFGEN_BENCH_ONLY", "") not in "pack a project, peak memory":
        return
    with tempfile.TemporaryDirectory() as scratch:
        # An installed gfgen runs from bytecode, which the first run here leaves for the others.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(Path(scratch, "bytecode"))
        # In a process of its own, as a child's peak memory starts from its parent's.
        subprocess.run([sys.executable, __file__, "--write", scratch], check=True)
        projects = {
            "100 sources": (100, 0),
            "1000 sources": (1000, 0),
            "1 image of 4096": (0, 1),
            "4 images of 4096": (0, 4),
        }
        for who, counts in projects.items():
            project = write_project(Path(scratch), *counts)
            seconds, memory = map(min, zip(*(pack(project) for _ in range(ROUNDS)), strict=True))
            record("pack a project", who, seconds, "s")
            record("pack a project, peak memory", who, memory, "MiB")


if __name__ == "__main__":
    main()
