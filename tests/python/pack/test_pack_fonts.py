"""Fonts from .spritefont files and from sheets of glyphs."""

import sys

import pytest
from PIL import Image

from gfgen.pack.fonts import finder
from made_inputs import MAGENTA, item, pack_project, sheet, spritefont, truetype
from packing import saved, write_files
from read_assets import read_font

WHITE = (255, 255, 255, 255)
BOXES = {"Boxes.ttf": truetype()}


@pytest.fixture(autouse=True)
def installed(tmp_path, monkeypatch):
    """Stands for the system's folders of fonts."""
    monkeypatch.setattr(finder, "installed_folders", lambda: [tmp_path / "installed"])
    return tmp_path / "installed"


@pytest.fixture
def build(tmp_path, capsys):
    def build(description, files=BOXES, *flags, **parameters):
        project = item("ui/a.spritefont", "FontDescriptionProcessor", **parameters)
        beside = {f"ui/{name}": data for name, data in files.items()}
        return pack_project(
            tmp_path, capsys, project, {"ui/a.spritefont": description, **beside}, *flags
        )

    return build


def font_of(result):
    assert result.status == 0, result.messages
    return read_font(result.files["ui/a.xnb"])


def wider_by(result):
    """Which of the made fonts was used."""
    return sum(font_of(result).glyphs["A"].kerning) - 11


def test_glyphs_have_the_fonts_metrics(build):
    result = build(spritefont())
    font = font_of(result)
    assert (font.line_spacing, font.spacing, font.default, result.messages) == (17, 0, None, "")
    assert list(font.glyphs) == [" ", "A", "j"]
    space, a, j = font.glyphs.values()
    assert (a.size, a.cropping, a.kerning) == ((8, 10), (0, 3, 11, 17), (1, 8, 2))
    assert (j.size, j.cropping, j.kerning) == ((3, 11), (0, 5, 3, 17), (-1, 3, 1))
    assert set(a.pixels + j.pixels) == {WHITE}
    assert (sum(space.kerning), space.pixels) == (4, [(0, 0, 0, 0)])
    assert sum(pixel != (0, 0, 0, 0) for pixel in font.texture.pixels) == 8 * 10 + 3 * 11


def test_size_is_in_points_and_spacing_widens_lines_too(build):
    font = font_of(build(spritefont(Size=24, Spacing=2.5)))
    assert (font.line_spacing, font.spacing) == (36, 2.5)
    assert (font.glyphs["A"].size, font.glyphs["A"].kerning) == ((16, 20), (2, 16, 4))


@pytest.mark.parametrize("kerning", ["false", None])
def test_without_kerning_a_glyph_is_as_wide_as_its_image(build, kerning):
    glyphs = font_of(build(spritefont(UseKerning=kerning))).glyphs
    assert [glyph.kerning for glyph in glyphs.values()] == [(0, 4, 0), (0, 8, 0), (0, 3, 0)]


def test_straight_alpha_is_white_everywhere(build):
    font = font_of(build(spritefont(), PremultiplyAlpha=False))
    assert set(font.texture.pixels) == {WHITE, (255, 255, 255, 0)}


def test_the_default_character_is_added_to_the_regions(build):
    font = font_of(build(spritefont(DefaultCharacter="é", regions=["AA", "AA"])))
    assert (font.default, list(font.glyphs)) == ("é", ["A", "é"])


def test_a_character_that_the_font_lacks_is_named(build):
    result = build(spritefont(regions=["AC", "\x7f\x7f"]))
    assert "Boxes.ttf lacks U+0042, U+0043; its 'missing' glyph is used" in result.messages
    assert font_of(result).glyphs["C"].size == (6, 11)


def test_a_region_may_cross_the_surrogates(build):
    assert list(font_of(build(spritefont(regions=["\ud7ff\ue000"]))).glyphs) == ["\ud7ff", "\ue000"]


def test_resource_files_add_their_characters(build):
    resx = "<root><data name='x'><value>é?😀</value><comment>j</comment></data></root>"
    description = spritefont(regions=["AA"], ResourceFiles="<Resx>Texts.resx</Resx>")
    result = build(description, {**BOXES, "Texts.resx": resx})
    assert list(font_of(result).glyphs) == ["?", "A", "é"]
    assert "leaves out U+1F600" in result.messages


@pytest.mark.parametrize(
    "saved_as",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: f'<?xml version="1.0" encoding="utf-16"?>{text}'.encode("utf-16"),
        lambda text: f'<?xml version="1.0" encoding="windows-1252"?><!--é-->{text}'.encode(
            "cp1252"
        ),
        lambda text: text.replace("&#65;", "A").replace("&#106;", "106"),
        lambda text: text.replace("&#32;", "_x0020_").replace("&#65;", "\n  A\n"),
        lambda text: text.replace("&#32;", " "),
        lambda text: text.replace("true", " True ").replace(">12<", "> 12.0 <"),
        lambda text: text.replace("<XnaContent", '<XnaContent xmlns="urn:x"'),
    ],
)
def test_one_description_saved_in_many_ways(build, saved_as):
    assert build(saved_as(spritefont())) == build(spritefont())


FAMILY = {
    "a.ttf": truetype(style="Light", wider=5),
    "b.ttf": truetype(style="Bold", wider=1),
    "c.ttf": truetype(style="Italic", wider=2),
    "d.TTF": truetype(style="Bold Italic", wider=3),
    "e.otf": truetype(),
    "other.ttf": truetype("Other", wider=4),
    "broken.ttf": b"no font",
}


@pytest.mark.parametrize(
    ("name", "style", "wider"),
    [
        ("Boxes", "Regular", 0),
        ("boxes", "Bold", 1),
        ("Boxes", "Italic", 2),
        ("Boxes", "Bold, Italic", 3),
        ("Boxes-Bold", "Regular", 1),
        ("Boxes Bold", "Italic", 3),
        ("Boxes Light", "Regular", 5),
        ("OTHER.ttf", "Regular", 4),
        ("e", "Bold", 1),
    ],
)
@pytest.mark.parametrize("is_installed", [False, True])
def test_a_face_is_found_by_name_and_style(build, installed, is_installed, name, style, wider):
    write_files(installed / "deep", FAMILY if is_installed else {})
    result = build(spritefont(name, Style=style), {} if is_installed else FAMILY)
    assert (wider_by(result), result.messages) == (wider, "")


def test_nearer_fonts_come_first(build, tmp_path, installed):
    (tmp_path / "given").mkdir()
    folders = [installed, tmp_path / "given", tmp_path / "Content", tmp_path / "Content/ui"]
    for wider, folder in enumerate(folders):
        write_files(folder, {"x.ttf": truetype(wider=wider)})
        assert wider_by(build(spritefont(), {}, "--font-dir", folders[1])) == wider


def test_a_font_may_be_named_by_a_windows_path(build):
    assert wider_by(build(spritefont("..\\TTF\\x"), {"../ttf/X.ttf": truetype(wider=2)})) == 2


@pytest.mark.parametrize("style", ["Bold", "Italic"])
def test_a_missing_style_is_imitated(build, style):
    result = build(spritefont(Style=style))
    assert f"found no {style.lower()} face of 'Boxes', so the style is imitated" in result.messages
    assert font_of(result).glyphs["A"].size[0] > 8


def test_a_missing_font_names_the_places_searched(build, tmp_path, installed):
    result = build(spritefont("Boxs"))
    assert (result.status, result.files) == (1, {})
    assert "cannot find the font 'Boxs'; did you mean 'Boxes'?" in result.messages
    assert f"(searched ui, {tmp_path / 'Content'}, {installed})" in result.messages
    assert wider_by(build(spritefont("Boxs"), BOXES, "--font", "Boxs=Boxes")) == 0


@pytest.mark.parametrize("flags", [(), ("--skip-unsupported",)])
def test_a_missing_font_does_not_stop_the_rest_and_is_never_skipped(tmp_path, capsys, flags):
    files = {"a.spritefont": spritefont("Gone"), "b.spritefont": spritefont(), **BOXES}
    project = "/build:a.spritefont\n/build:b.spritefont"
    result = pack_project(tmp_path, capsys, project, files, *flags)
    assert (result.status, set(result.files)) == (1, {"b.xnb"})
    first, last = result.messages.splitlines()
    assert first.startswith("Content.mgcb:1: not built: a.spritefont: cannot find the font 'Gone'")
    assert last == "gfgen pack: the output is not whole, since a font is missing"


@pytest.mark.parametrize(("name", "wider"), [("Arial Bold", 2), ("arial.ttf", 1)])
def test_a_stand_in_takes_the_style_in_the_name(build, installed, name, wider):
    regular, bold = truetype("Arimo", wider=1), truetype("Arimo", "Bold", wider=2)
    write_files(installed, {"r.ttf": regular, "b.ttf": bold})
    assert wider_by(build(spritefont(name))) == wider


def test_a_font_with_the_same_widths_stands_in(build, installed):
    assert "install Liberation Sans" in build(spritefont("Arial")).messages
    write_files(installed, {"l.ttf": truetype("Liberation Sans", wider=1)})
    result = build(spritefont("Arial"))
    assert "'Arial' is not installed, so Liberation Sans is used" in result.messages
    assert wider_by(result) == 1


@pytest.mark.parametrize(
    ("description", "warning"),
    [
        (spritefont(Size=12.5), "<Size> 12.5 is built as 12"),
        (spritefont(Spaceing=1), "<Spaceing> is ignored; did you mean 'Spacing'?"),
    ],
    ids=range(2),
)
def test_what_is_not_honoured_is_a_warning(build, description, warning):
    result = build(description)
    assert warning in result.messages
    assert result.files == build(spritefont()).files


@pytest.mark.parametrize(
    ("description", "cause"),
    [
        ("<XnaContent>\n<Asset>", ":2:8: error: not valid XML"),
        ("<XnaContent/>", "not a font description"),
        (spritefont(Size="12,5"), "<Size> is a number from 1 to 1000, not '12,5'"),
        (spritefont(Size=None), "<Size> is a number"),
        (spritefont(Style="Heavy"), "not 'Heavy'"),
        (spritefont(DefaultCharacter="ab"), "<DefaultCharacter> is one character"),
        (spritefont(regions=["BA"]), "ends before it starts"),
        (spritefont(regions=["A😀"]), "a SpriteFont ends at U+FFFF"),
        (spritefont(regions=[]), "the font has no characters"),
        (spritefont("broken"), "broken.ttf is damaged"),
        (spritefont(ResourceFiles="<Resx>gone.resx</Resx>"), "'gone.resx': cannot read"),
    ],
    ids=range(11),
)
def test_a_bad_description_is_named_with_its_cause(build, description, cause):
    result = build(description, FAMILY)
    assert (result.status, result.files) == (2, {})
    assert result.messages.startswith("ui/a.spritefont")
    assert cause in result.messages


def test_without_freetype_it_says_what_to_install(build, monkeypatch):
    monkeypatch.setitem(sys.modules, "freetype", None)
    message = build(spritefont()).messages
    assert "pip install 'gfgen[pack]'" in message
    assert "needs freetype-py" in message


def test_a_sheet_is_cut_in_reading_order(tmp_path, capsys):
    project = item("a.png", "FontTextureProcessor", FirstCharacter=" ")
    project += item("a.png;b", "FontTextureProcessor", FirstCharacter="0", PremultiplyAlpha=False)
    files = pack_project(tmp_path, capsys, project, {"a.png": sheet()}).files
    font, digits = read_font(files["a.xnb"]), read_font(files["b.xnb"])
    assert (list(font.glyphs), list(digits.glyphs)) == ([*' !"'], [*"012"])
    space, dot, block = font.glyphs.values()
    assert (space.kerning, space.pixels) == ((0, 3, 0), [(0, 0, 0, 0)])
    assert (dot.cropping, dot.kerning, dot.pixels) == ((2, 1, 5, 4), (0, 5, 0), [(255, 0, 0, 255)])
    assert (block.size, set(block.pixels), font.line_spacing) == ((2, 3), {(0, 0, 51, 51)}, 3)
    assert set(digits.glyphs["2"].pixels) == {(0, 0, 255, 51)}


@pytest.mark.parametrize("color", [WHITE, MAGENTA])
def test_an_image_without_cells_is_no_sheet(tmp_path, capsys, color):
    files = {"a.png": saved(Image.new("RGBA", (4, 4), color))}
    result = pack_project(tmp_path, capsys, item("a.png", "FontTextureProcessor"), files)
    assert "a.png: error: not a glyph sheet" in result.messages
