"""The manual's C# gives the schema that it shows, and its way to port a game works."""

import re
import shlex

import pytest
from PIL import Image

from harness import ROOT, build, check, gfgen, write
from importing import import_files


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\b[^\n]*\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", ["import.md", "porting.md"])
def test_the_source_gives_the_schema(tmp_path, page):
    found = import_files(tmp_path, {"Game.cs": blocks(page, "csharp")[0]})
    assert (found.warnings, found.text.partition("\n\n")[2]) == ([], blocks(page, "toml")[0])


PROJECT = """
    #begin Skies/night.png
    /importer:TextureImporter
    /processor:TextureProcessor
    /build:Skies/night.png

    #begin Levels/old.xml
    /importer:XmlImporter
    /processor:PassThroughProcessor
    /build:Levels/old.xml
    """


def test_the_steps_of_a_port(tmp_path):
    def block(language, number=0):
        return blocks("porting.md", language)[number]

    def run(*arguments):
        done = gfgen(*arguments, cwd=tmp_path)
        assert done.returncode == 0, done.stderr

    write(tmp_path / "MyGame/Play.cs", block("csharp"))
    content = write(tmp_path / "MyGame/Content/Content.mgcb", PROJECT).parent
    write(content / "Levels/old.xml", "<XnaContent/>")
    (content / "Skies").mkdir()
    Image.new("RGB", (2, 2)).save(content / "Skies/night.png")
    write(tmp_path / "data/Levels/cave.json", block("json"))
    for command in map(shlex.split, blocks("porting.md", "sh")):
        if command[0] == "gfgen":
            run(*command[1:])
    run("pack", "game.toml", "data", "-o", "Content")

    write(tmp_path / "game.toml", block("toml", 1))
    run("game.toml", "-o", "generated")
    program = build(tmp_path / "generated", block("c") + block("c", 1) + block("c", 2))
    assert check([program], cwd=tmp_path) == "The cave has 2 coins\n"
