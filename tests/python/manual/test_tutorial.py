"""The tutorial's program prints what the tutorial says."""

import re

from harness import ROOT, build, check, generate, gfgen, write


def blocks(language):
    page = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    return "\n".join(re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL))


def test_the_tutorial_runs_as_written(tmp_path):
    program = build(generate(tmp_path, blocks("toml")), blocks("c"))
    schema = write(tmp_path / "schema.toml", blocks("toml"))
    cave = write(tmp_path / "cave.json", blocks("json"))
    assert gfgen("pack", schema, cave, "-o", tmp_path / "content").returncode == 0
    assert check([program], cwd=tmp_path) == blocks("text")
