"""Measures `gfgen pack` on content projects of 100 and 1,000 sources, and on one large source."""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

from processes import GFGEN, ROOT, Cost, cost_of, record_best, scratch_folder, wanted

ROUNDS = 2
# In every 20 sources.
MIX = {"png": 13, "wav": 3, "spritefont": 1, "ogg": 1, "txt": 2}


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


def pack(project: Path) -> Cost:
    """Packs into a new folder."""
    with tempfile.TemporaryDirectory() as output:
        schema = project.with_name("game.toml")
        return cost_of([*GFGEN, "pack", schema, project, "-o", output, "-q"])


def main() -> None:
    if sys.argv[1:2] == ["--write"]:
        write_sources(Path(sys.argv[2]))
        return
    if not wanted("pack a project, peak memory"):
        return
    with scratch_folder() as scratch:
        # In a process of its own, as a child's peak memory starts from its parent's.
        subprocess.run([sys.executable, __file__, "--write", scratch], check=True)
        projects = {
            "100 sources": (100, 0),
            "1000 sources": (1000, 0),
            "1 image of 4096": (0, 1),
            "4 images of 4096": (0, 4),
        }
        for who, counts in projects.items():
            project = write_project(scratch, *counts)
            record_best("pack a project", who, [pack(project) for _ in range(ROUNDS)])


if __name__ == "__main__":
    main()
