"""MonoGame content projects: their lines, their parameters, and where their output goes."""

import io
import os
import random
import struct
import sys

import lz4.block
import pytest
from PIL import Image

from gfgen.commands.pack import run
from made_inputs import MAGENTA, item, pack_project
from packing import dot, saved, write_files
from read_assets import read_texture

RED, CLEAR = (255, 0, 0, 255), (0, 0, 0, 0)
FILES = {"Art/Épée one.png": dot(*MAGENTA), "data/map.txt": "walls", "a.png": dot(*RED)}
EDITORS = """
#----------------------------- Global Properties ----------------------------#

/outputDir:bin/$(Platform)
/intermediateDir:obj/$(Platform)
/platform:DesktopGL
/config:
/profile:Reach
/compress:False

/reference:..\\Tools\\Pipeline.dll

#begin Art/Épée one.png
/importer:TextureImporter
/processor:TextureProcessor
/processorParam:ColorKeyColor=255,0,255,255
/processorParam:ColorKeyEnabled=True
/processorParam:GenerateMipmaps=False
/processorParam:PremultiplyAlpha=True
/processorParam:ResizeToPowerOfTwo=False
/processorParam:MakeSquare=False
/processorParam:TextureFormat=Color
/build:Art/Épée one.png

#begin data/map.txt
/copy:data/map.txt
"""


@pytest.fixture
def build(tmp_path, capsys):
    return lambda project, *flags, files=FILES: pack_project(
        tmp_path, capsys, project, files, *flags
    )


@pytest.mark.parametrize(
    "project",
    [
        EDITORS,
        "\ufeff" + EDITORS.replace("\n", "\r\n"),
        EDITORS.replace("\n", " \t\n  "),
        EDITORS.replace("Art/", ".\\Art\\").replace("data/", "data\\"),
        EDITORS.replace("/processorParam", "/PROCESSORPARAM").replace("True", "true"),
        EDITORS.replace("255,0,255,255", "{R:255 G:0 B:255 A:255}"),
        "-b:Art/Épée one.png\n--copy=data/map.txt",
        "Art/Épée one.png\n/copy:data/map.txt\n/copy:data/map.txt",
        "/packageReference:Tools 1.0\n/compression:Default\n" + EDITORS,
    ],
    ids=range(9),
)
def test_one_project_saved_in_many_ways(build, project):
    result = build(project)
    assert (result.status, result.messages) == (0, "")
    assert set(result.files) == {"Art/Épée one.xnb", "data/map.txt"}
    assert read_texture(result.files["Art/Épée one.xnb"]).pixels == [CLEAR]
    assert result.files["data/map.txt"] == b"walls"


def test_sources_are_found_in_any_case_and_keep_the_projects_spelling(build):
    result = build("/build:ART\\e\u0301pe\u0301e ONE.PNG\n/build:a.png;art/b")
    assert set(result.files) == {"ART/e\u0301pe\u0301e ONE.xnb", "ART/b.xnb"}


@pytest.mark.parametrize(
    ("line", "file"),
    [
        ("/build:a.png;ui/b.png", "ui/b.xnb"),
        ("/build:a.png;ui\\b", "ui/b.xnb"),
        ("/build:a.png;b.en-US", "b.en-US.xnb"),
        ("/build:a.png;b.xnb", "b.xnb"),
        ("/build:../shared.png;shared.png", "shared.xnb"),
        ("/copy:a.png;raw/b.dat", "raw/b.dat"),
    ],
)
def test_an_item_may_name_its_output(build, line, file):
    assert set(build(line, files={**FILES, "../shared.png": dot(*RED)}).files) == {file}


def test_an_empty_project_is_no_error(build):
    result = build("/outputDir:bin")
    assert (result.status, result.files, result.messages) == (0, {}, "")


def test_conditions_and_included_files(build):
    project = "$set Art=Big\n$if Art=Small\n/build:gone.png\n$if Art\n/copy:gone\n$endif\n$endif\n"
    project += "$if Art=Big\n/@:data/more.mgcb\n$endif\n/build:a.png"
    result = build(project, files={**FILES, "data/more.mgcb": "/copy:map.txt"})
    assert set(result.files) == {"a.xnb", "data/map.txt"}


def test_parameters_last_until_the_next_processor(build):
    project = item("a.png;b", "TextureProcessor", ColorKeyColor="255,0,0,255") + "/build:a.png;c\n"
    files = build(project + item("a.png;d", "TextureProcessor")).files
    assert [read_texture(files[f"{name}.xnb"]).pixels for name in "bcd"] == [
        [CLEAR],
        [CLEAR],
        [RED],
    ]


FAINT = (200, 100, 50, 51)
STRIP = {"a.png": saved(Image.frombytes("RGBA", (3, 1), bytes((*MAGENTA, *FAINT, *RED))))}


@pytest.mark.parametrize(
    ("parameters", "flags", "pixels"),
    [
        ({}, (), [CLEAR, (40, 20, 10, 51), RED]),
        ({"ColorKeyEnabled": False}, ("--color-key",), [MAGENTA, (40, 20, 10, 51), RED]),
        ({"ColorKeyColor": "200, 100, 50, 51"}, (), [MAGENTA, CLEAR, RED]),
        ({"PremultiplyAlpha": False}, (), [CLEAR, FAINT, RED]),
        ({}, ("--no-premultiply", "--key-color", "ff0000"), [MAGENTA, FAINT, CLEAR]),
        ({"PremultiplyAlpha": True}, ("--no-premultiply",), [CLEAR, (40, 20, 10, 51), RED]),
    ],
)
def test_a_parameter_beats_an_option_which_beats_the_default(build, parameters, flags, pixels):
    result = build(item("a.png", "TextureProcessor", **parameters), *flags, files=STRIP)
    assert (read_texture(result.files["a.xnb"]).pixels, result.messages) == (pixels, "")


@pytest.mark.parametrize(
    ("parameters", "size", "levels"),
    [
        ({"GenerateMipmaps": True}, (5, 3), 3),
        ({"ResizeToPowerOfTwo": True}, (8, 4), 1),
        ({"MakeSquare": True}, (5, 5), 1),
        ({"MakeSquare": True, "ResizeToPowerOfTwo": True, "GenerateMipmaps": True}, (8, 8), 4),
    ],
)
def test_sizes_and_mipmaps(build, parameters, size, levels):
    files = {"a.png": saved(Image.new("RGBA", (5, 3), RED))}
    texture = read_texture(build(item("a.png", **parameters), files=files).files["a.xnb"])
    assert (texture.size, len(texture.levels), set(texture.pixels)) == (size, levels, {RED})


@pytest.mark.parametrize(
    ("parameters", "warning"),
    [
        ({"TextureFormat": "Compressed"}, "TextureFormat 'Compressed' is built as 'Color'"),
        ({"MakeSqare": True}, "the parameter 'MakeSqare' is ignored; did you mean 'MakeSquare'?"),
        ({"MakeSquare": "yes"}, "MakeSquare is 'True' or 'False', not 'yes'; its default is used"),
        ({"ColorKeyColor": "256,0,0,0"}, "ColorKeyColor is four numbers"),
    ],
)
def test_a_parameter_that_is_not_honoured_is_a_warning(build, parameters, warning):
    result = build(item("a.png", **parameters))
    assert result.messages.startswith(f"Content.mgcb:3: warning: a.png: {warning}")
    assert (result.status, result.files) == (0, build("/build:a.png").files)


def test_compress_means_lz4(build):
    files = {"a.png": saved(Image.new("RGBA", (16, 16), RED))}
    plain = build("/build:a.png", files=files).files["a.xnb"]
    result = build("/compress:True\n/compression:Brotli\n/build:a.png", files=files)
    assert lz4.block.decompress(result.files["a.xnb"][10:]) == plain[10:]
    assert "'Brotli' is ignored" in result.messages
    assert "LZ4, which FNA cannot read" in result.messages


@pytest.mark.parametrize("extension", ["bmp", "tga", "gif", "tif", "webp", "dds", "pcx", "ppm"])
def test_other_image_formats(build, extension):
    image = Image.frombytes("RGB", (2, 2), bytes((*RED[:3], *MAGENTA[:3], 0, 0, 255, 0, 0, 0)))
    data = saved(image, Image.registered_extensions()[f".{extension}"], lossless=True)
    result = build(f"/build:a.{extension}", files={f"a.{extension}": data})
    assert read_texture(result.files["a.xnb"]).pixels == [
        RED,
        CLEAR,
        (0, 0, 255, 255),
        (0, 0, 0, 255),
    ]


@pytest.mark.parametrize("height", [2, -2])
@pytest.mark.parametrize(
    ("alphas", "pixels"),
    [((51, 0), [(51, 0, 0, 51), CLEAR]), ((0, 0), [RED, (0, 0, 255, 255)])],
    ids=["alpha", "padding"],
)
def test_the_fourth_byte_of_a_bmp_is_alpha_unless_all_are_zero(build, height, alphas, pixels):
    rows = [bytes((0, 0, 255, alphas[0])), bytes((255, 0, 0, alphas[1]))]
    header = struct.pack("<2sI4xIIiiHH24x", b"BM", 62, 54, 40, 1, height, 1, 32)
    files = {"a.bmp": header + b"".join(reversed(rows) if height > 0 else rows)}
    assert read_texture(build("/build:a.bmp", files=files).files["a.xnb"]).pixels == pixels


def test_an_image_that_is_passed_through_takes_no_parameters(build):
    result = build(item("Art/Épée one.png;a", "PassThroughProcessor", ColorKeyEnabled=True))
    assert read_texture(result.files["a.xnb"]).pixels == [MAGENTA]
    assert "the parameter 'ColorKeyEnabled' is ignored" in result.messages


def test_a_tga_of_16_bits_is_opaque(build):
    files = {"a.tga": struct.pack("<2xB9xHHBBHH", 2, 2, 1, 16, 1, 0xFC00, 0x7C00)}
    assert read_texture(build("/build:a.tga", files=files).files["a.xnb"]).pixels == [RED, RED]


def test_deep_grey_is_scaled_and_not_clipped(build):
    files = {"a.tif": saved(Image.new("I;16", (1, 1), 0x8080), "TIFF")}
    texture = read_texture(build("/build:a.tif", files=files).files["a.xnb"])
    assert texture.pixels == [(128, 128, 128, 255)]


def dds(code, body, levels=1, shape=0):
    return struct.pack("<4sI4xII8xI52x4s24xI12x", b"DDS ", 124, 4, 8, levels, code, shape) + body


def test_compressed_blocks_are_kept(build):
    blocks = bytes(range(48))
    result = build("/build:a.dds", files={"a.dds": dds(b"DXT5", blocks, levels=2)})
    texture = read_texture(result.files["a.xnb"])
    assert (texture.surface, texture.size, texture.levels) == (
        6,
        (8, 4),
        [blocks[:32], blocks[32:]],
    )
    assert "cut short" in build("/build:a.dds", files={"a.dds": dds(b"DXT5", bytes(31))}).messages


def test_what_cannot_be_built_is_listed_and_sets_the_status(build):
    project = "/build:glow.fx\n/build:ship.fbx\n/build:sky.dds\n/build:a.png\n"
    project += item("a.png;atlas", "Atlas") + "/importer:MapImporter\n" + item("1.tmx")
    files = {**FILES, "sky.dds": dds(b"DXT1", bytes(96), shape=0xFE00)}
    result = build(project, files=files)
    assert (result.status, set(result.files)) == (1, {"a.xnb"})
    assert result.messages.splitlines() == [
        "Content.mgcb:1: not built: glow.fx: it is a shader",
        "Content.mgcb:2: not built: ship.fbx: it is a model",
        "Content.mgcb:6: not built: a.png: it needs 'Atlas', a processor of the game's own",
        "Content.mgcb:9: not built: 1.tmx: it needs 'MapImporter', an importer of the game's own",
        "Content.mgcb:3: not built: sky.dds: it is a cube or 3D texture",
        "gfgen pack: the output is not whole; to accept that, pass --skip-unsupported",
    ]
    skipped = build(project, "--skip-unsupported", files=files)
    assert (skipped.status, skipped.messages.count("not built")) == (0, 5)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("/biuld:a.png", "MGCB has no option 'biuld'; did you mean 'build'?"),
        ("/build:gone.png", "there is no file gone.png"),
        ("/copy:", "expected the name of a file"),
        ("<<<<<<< HEAD", "expected an option such as /build:FILE"),
        ("$endif", "this $endif has no $if"),
        ("/compress:maybe", "/compress is True or False"),
        ("/@:Content.mgcb", "'Content.mgcb' cannot be included in itself"),
        ("/copy:data/map.txt;a.xnb/b", "'a.xnb' would be both a file and a folder"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_written(build, line, cause):
    result = build(f"/build:a.png\n{line}", "--skip-unsupported")
    assert (result.status, result.files) == (2, {})
    assert result.messages.startswith(f"Content.mgcb:2: error: {cause}")


def test_of_two_items_with_one_name_the_last_is_built(build):
    result = build("/build:Art/Épée one.png;A\n/build:a.png")
    assert (result.status, set(result.files)) == (1, {"a.xnb"})
    assert read_texture(result.files["a.xnb"]).pixels == [RED]
    assert "1: not built: Art/Épée one.png: a.png gives 'a.xnb' too" in result.messages


def test_a_copy_replaces_an_asset_of_its_name(build):
    result = build("/copy:data/map.txt;a.xnb\n/build:a.png")
    assert (result.status, result.files) == (1, {"a.xnb": b"walls"})
    assert "2: not built: a.png: data/map.txt gives 'a.xnb' too" in result.messages


@pytest.mark.parametrize("option", ["build", "copy"])
@pytest.mark.parametrize(
    "value",
    ["../x.png", "a.png;../x", "a.png;b\\..\\..\\x", "a.png;{tmp}/x", "a.png;C:\\x", "a.png;."],
)
def test_a_project_cannot_write_outside_the_output(build, tmp_path, option, value):
    files = {**FILES, "../x.png": dot(*RED)}
    result = build(f"/{option}:{value.format(tmp=tmp_path)}", files=files)
    assert "would lie outside the output folder" in result.messages
    assert {path.name for path in tmp_path.iterdir()} == {"Content", "schema.toml", "x.png"}


def test_the_projects_own_output_folders_are_not_used(build, tmp_path):
    assert set(build("/outputDir:../bin\n/intermediateDir:../obj\n/build:a.png").files) == {"a.xnb"}
    assert {path.name for path in tmp_path.iterdir()} == {"Content", "schema.toml", "out"}


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_a_link_in_the_output_does_not_lead_out_of_it(build, tmp_path):
    write_files(tmp_path, {"elsewhere/map.txt": "mine", "out/keep": ""})
    (tmp_path / "out/data").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "out/map.txt").symlink_to(tmp_path / "elsewhere/map.txt")
    assert "a link would take 'data/map.txt' out of" in build("/copy:data/map.txt").messages
    assert build("/copy:data/map.txt;map.txt").files["map.txt"] == b"walls"
    assert (tmp_path / "elsewhere/map.txt").read_text() == "mine"


def test_the_output_never_replaces_a_source(build, tmp_path):
    result = build("/build:a.png\n/copy:data/map.txt;a.png", "-o", tmp_path / "Content")
    assert "a.png: error: the output would replace this source" in result.messages
    assert (tmp_path / "Content/a.png").read_bytes() == FILES["a.png"]


def test_inputs_lists_every_file_that_was_read(build, tmp_path):
    build(EDITORS, "--inputs", tmp_path / "read.txt")
    read = ["Content/Art/Épée one.png", "Content/Content.mgcb", "Content/data/map.txt"]
    expected = [(tmp_path / name).as_posix() for name in (*read, "schema.toml")]
    assert (tmp_path / "read.txt").read_text(encoding="utf-8").splitlines() == expected


def test_outputs_lists_every_file_written_or_unchanged(build, tmp_path):
    build("/build:a.png")
    build("/build:a.png\n/copy:data/map.txt\n/build:a.fx", "--outputs", tmp_path / "made.txt")
    expected = [(tmp_path / "out" / name).as_posix() for name in ("a.xnb", "data/map.txt")]
    assert (tmp_path / "made.txt").read_text(encoding="utf-8").splitlines() == expected


def test_a_terminal_shows_progress_on_one_line(tmp_path, monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stdout", terminal)
    monkeypatch.setenv("COLUMNS", "17")
    monkeypatch.chdir(tmp_path)
    write_files(tmp_path, {**FILES, "c.mgcb": EDITORS, "s.toml": "[content.GfTexture2D]"})
    assert run(["s.toml", "c.mgcb", "-o", "out"]) == 0
    shown = ["", "[1/2] ée one.png", "[2/2] ta/map.txt", " " * 16, "out: 2 written, 0 unchanged\n"]
    assert terminal.getvalue().replace("\\", "/").split("\r") == shown


def test_a_spoiled_project_ends_in_a_result_or_a_message(tmp_path, capsys):
    chance, statuses = random.Random(1), set()
    pieces = ["\0", ";", "..", "\\", "/", ":", "\n", "$if x\n", "=", "x" * 300, "\n/w:", "\n/@:"]
    for number in range(60):
        text = EDITORS[EDITORS.index("/processor:") :]
        for _ in range(2):
            at = chance.choice([chance.randrange(len(text)), len(text) - chance.randrange(60)])
            text = text[:at] + chance.choice(pieces) + text[at:]
        result = pack_project(tmp_path / str(number), capsys, text, FILES)
        assert result.status == 0 or result.messages
        statuses.add(result.status)
    assert {0, 2} <= statuses
