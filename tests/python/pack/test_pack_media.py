"""Images and sounds, as people save them."""

import random
import struct
import zlib

import pytest
from PIL import Image

from packing import chunk, dot, fmt, pack, png, refusal, saved, split, wav

SAMPLES = bytes(range(240))
DATA = chunk(b"data", SAMPLES)


def texture(folder, data, *flags, name="a.png"):
    readers, _, body = split(pack(folder, {name: data}, *flags)["a"])
    assert [r.split(",")[0] for r in readers] == ["Microsoft.Xna.Framework.Content.Texture2DReader"]
    index, surface, width, height, count = struct.unpack_from("<BiIII", body)
    assert (index, surface) == (1, 0)
    levels, body = [], body[17:]
    for _ in range(count):
        end = 4 + int.from_bytes(body[:4], "little")
        levels.append(list(struct.iter_unpack("4B", body[4:end])))
        body = body[end:]
    assert not body
    return (width, height), levels


def test_alpha_is_premultiplied_unless_asked(tmp_path):
    image = dot(255, 201, 1, 200)
    assert texture(tmp_path, image) == ((1, 1), [[(200, 157, 0, 200)]])
    assert texture(tmp_path, image, "--no-premultiply")[1] == [[(255, 201, 1, 200)]]


def words(*values):
    return struct.pack(f">{len(values)}H", *values)


def greys(*pairs):
    return [(grey, grey, grey, alpha) for grey, alpha in pairs]


@pytest.mark.parametrize(
    ("image", "pixels"),
    [
        (png(2, 1, 0, b"\x40"), greys((0, 255), (255, 255))),
        (png(2, 1, 0, b"\x40", tRNS=words(1)), greys((0, 255), (255, 0))),
        (png(2, 2, 0, b"\x60", tRNS=words(1)), greys((85, 0), (170, 255))),
        (png(2, 4, 0, b"\x1f", tRNS=words(15)), greys((17, 255), (255, 0))),
        (png(2, 8, 0, b"\x05\x06", tRNS=words(5)), greys((5, 0), (6, 255))),
        (png(2, 16, 0, words(0x8080, 0xFFFF)), greys((128, 255), (255, 255))),
        (png(2, 16, 0, words(0x8080, 0x8081), tRNS=words(0x8080)), greys((128, 0), (128, 255))),
        (png(1, 8, 4, b"\x07\x09"), greys((7, 9))),
        (png(1, 16, 4, words(0x0707, 0x0909)), greys((7, 9))),
        (png(1, 8, 2, b"\1\2\3", tRNS=words(1, 2, 3)), [(1, 2, 3, 0)]),
        (png(1, 16, 2, words(256, 512, 768), tRNS=words(256, 512, 768)), [(1, 2, 3, 0)]),
        (png(1, 16, 6, words(257, 514, 771, 1028)), [(1, 2, 3, 4)]),
        (
            png(2, 4, 3, b"\x01", PLTE=b"\1\2\3\4\5\6", tRNS=b"\x80"),
            [(1, 2, 3, 128), (4, 5, 6, 255)],
        ),
        (png(2, 8, 3, b"\0\1", PLTE=b"\1\2\3\4\5\6", tRNS=b"\0"), [(1, 2, 3, 0), (4, 5, 6, 255)]),
    ],
    ids=range(14),
)
def test_every_kind_of_png(tmp_path, image, pixels):
    assert texture(tmp_path, image, "--no-premultiply")[1] == [pixels]


@pytest.mark.parametrize("name", ["a.JPG", "a.jpeg", "a.png"])
@pytest.mark.parametrize(
    ("mode", "color", "rgb"),
    [
        ("RGB", (200, 50, 0), (200, 50, 0)),
        ("L", 90, (90,) * 3),
        ("CMYK", (0, 255, 255, 0), (255, 0, 0)),
    ],
)
def test_every_kind_of_jpeg(tmp_path, name, mode, color, rgb):
    image = saved(Image.new(mode, (8, 8), color), "JPEG", quality=100, progressive=True)
    assert texture(tmp_path, image, name=name)[1][0][0] == pytest.approx((*rgb, 255), abs=2)


def test_a_photo_is_turned_upright(tmp_path):
    image, exif = Image.new("L", (16, 8)), Image.Exif()
    image.paste(255, (0, 0, 8, 8))
    exif[0x0112] = 6  # The left edge belongs at the top.
    size, [pixels] = texture(tmp_path, saved(image, "JPEG", exif=exif), name="a.jpg")
    assert (size, pixels[0][0], pixels[-1][0]) == ((8, 16), 255, 0)


def test_mipmaps_halve_down_to_one_pixel(tmp_path):
    _, levels = texture(tmp_path, saved(Image.new("RGB", (11, 2), (1, 2, 3))), "--mipmaps")
    assert levels == [[(1, 2, 3, 255)] * count for count in (22, 5, 2, 1)]


@pytest.mark.parametrize(("flags", "red"), [((), 128), (("--no-premultiply",), 255)])
def test_invisible_colour_does_not_bleed_into_mipmaps(tmp_path, flags, red):
    image = png(2, 8, 6, bytes([255, 0, 0, 255, 0, 255, 0, 0]))
    assert texture(tmp_path, image, "--mipmaps", *flags)[1][1] == [(red, 0, 0, 128)]


@pytest.mark.parametrize("alpha", [0, 2, 128])
def test_straight_mipmaps_keep_a_faint_colour(tmp_path, alpha):
    image = saved(Image.new("RGBA", (5, 4), (200, 100, 50, alpha)))
    _, levels = texture(tmp_path, image, "--mipmaps", "--no-premultiply")
    assert {pixel for level in levels for pixel in level} == {(200, 100, 50, alpha)}


@pytest.mark.parametrize(
    ("flags", "cleared"), [((), None), (("--color-key",), 0), (("--key-color", "#FE00FF"), 1)]
)
def test_a_colour_key_is_exact_and_off_by_default(tmp_path, flags, cleared):
    pixels = [(255, 0, 255, 255), (254, 0, 255, 255), (255, 0, 255, 254)]
    image = png(3, 8, 6, b"".join(map(bytes, pixels)))
    expected = [(0, 0, 0, 0) if i == cleared else pixel for i, pixel in enumerate(pixels)]
    assert texture(tmp_path, image, "--no-premultiply", *flags)[1] == [expected]


@pytest.mark.parametrize(
    "chunks",
    [
        {"zTXt": b"big\0\0" + zlib.compress(b"ab" * 600000)},
        {"iTXt": b"XML:com.adobe.xmp\0\1\0\0\0" + zlib.compress(b"ab" * 600000)},
        {"iCCP": b"big\0\0" + zlib.compress(bytes(2 << 20))},
        {"iCCP": b"bad\0\7"},
        {"eXIf": b"MM\0*\xff\xff"},
        {"pHYs": b"", "gAMA": b"\1"},
    ],
    ids=range(6),
)
def test_no_metadata_stops_a_png(tmp_path, chunks):
    assert texture(tmp_path, png(1, 8, 2, b"\1\2\3", **chunks))[1] == [[(1, 2, 3, 255)]]


def encoded_png(rows, depth, kind, interlaced, **chunks):
    """`rows` hold a tuple of samples for each pixel."""
    adam7 = ["0088", "4088", "0448", "2044", "0224", "1022", "0112"]
    data = b""
    for steps in adam7 if interlaced else ["0011"]:
        left, top, across, down = map(int, steps)
        for row in (row[left::across] for row in rows[top::down] if row[left:]):
            bits = "".join(f"{sample:0{depth}b}" for pixel in row for sample in pixel)
            bits += "0" * (-len(bits) % 8)
            data += b"\0" + int(bits, 2).to_bytes(len(bits) // 8)
    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), depth, kind, 0, 0, interlaced)
    return png(0, depth, kind, data[1:], IHDR=header, **chunks)


DEPTHS = {0: (1, 2, 4, 8, 16), 2: (8, 16), 3: (1, 2, 4, 8), 4: (8, 16), 6: (8, 16)}


@pytest.mark.parametrize("interlaced", [0, 1])
@pytest.mark.parametrize(("kind", "depth"), [(k, d) for k in DEPTHS for d in DEPTHS[k]])
def test_random_pixels_of_every_png_form(tmp_path, kind, depth, interlaced):
    chance, channels = random.Random(kind * 100 + depth), {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}[kind]
    key = tuple(chance.randrange(1 << depth) for _ in range(channels))
    palette = [(*chance.randbytes(3), 255 if i else 7) for i in range(256)]

    def near_the_key():
        flips = (0, 0, 0, 1, 1 << depth - 1, chance.randrange(1 << depth))
        return tuple(sample ^ chance.choice(flips) for sample in key)

    def rgba(pixel):
        if kind == 3:
            return palette[pixel[0]]
        levels = [each >> 8 if depth == 16 else each * 255 // (2**depth - 1) for each in pixel]
        alpha = levels.pop() if kind >= 4 else 255 * (pixel != key)
        return (*(levels * 3)[:3], alpha)

    rows = [[near_the_key() for _ in range(11)] for _ in range(9)]
    chunks = {"tRNS": words(*key)} if kind < 3 else {}
    if kind == 3:
        chunks = {
            "PLTE": b"".join(bytes(each[:3]) for each in palette[: 1 << depth]),
            "tRNS": b"\7",
        }
    _, [pixels] = texture(
        tmp_path, encoded_png(rows, depth, kind, interlaced, **chunks), "--no-premultiply"
    )
    assert pixels == [rgba(pixel) for row in rows for pixel in row]


def test_a_png_that_lacks_rows_is_refused(tmp_path):
    image = png(0, 8, 0, b"\1", IHDR=struct.pack(">IIBBBBB", 1, 2, 8, 0, 0, 0, 0))
    assert "its last rows are missing" in refusal(tmp_path, {"a.png": image})


def sound(folder, data):
    readers, _, body = split(pack(folder, {"a.wav": data})["a"])
    assert readers == ["Microsoft.Xna.Framework.Content.SoundEffectReader"]
    index, header_size, *header, size = struct.unpack_from("<BIHHIIHHHI", body)
    assert (index, header_size, size) == (1, 18, len(body) - 39)
    return tuple(header), body[27:-12], struct.unpack("<3i", body[-12:])


def extensible(tag, bits):
    guid = struct.pack("<I", tag) + bytes.fromhex("00001000800000aa00389b71")
    return struct.pack("<HHI", 22, bits, 3) + guid


def sampler(first, last):
    return chunk(b"smpl", struct.pack("<15I", *[0] * 7, 1, 0, 0, 0, first, last, 0, 0))


@pytest.mark.parametrize(
    "data",
    [
        wav(fmt(), DATA),
        wav(fmt(extra=b"\0\0"), DATA),
        wav(fmt(0xFFFE, extra=extensible(1, 16)), DATA),
        wav(chunk(b"JUNK", bytes(27)), DATA, fmt(), chunk(b"LIST", b"INFOx")),
        wav(fmt(), chunk(b"LIST", b"INFOx")[:-1], DATA),
        wav(fmt(), DATA, chunk(b"smpl", bytes(36))) + b"TAG" + bytes(125),
        wav(fmt(), chunk(b"data", SAMPLES + b"\1")),
        wav(fmt(), b"data\xff\xff\xff\xff" + SAMPLES),
        wav(fmt(), chunk(b"data", b"")) + SAMPLES,
    ],
    ids=["plain", "18", "extensible", "chunks", "unpadded", "tagged", "odd", "piped", "unfinished"],
)
def test_one_sound_saved_in_many_ways(tmp_path, data):
    assert sound(tmp_path, data) == ((1, 1, 8000, 16000, 2, 16, 0), SAMPLES, (0, 120, 15))


@pytest.mark.parametrize(("tag", "bits"), [(1, 8), (1, 24), (1, 32), (3, 32)])
def test_samples_are_kept_as_they_are(tmp_path, tag, bits):
    data = wav(fmt(0xFFFE, 2, 1000, bits, extensible(tag, bits)), DATA)
    frame, frames = bits // 4, 960 // bits
    header = (tag, 2, 1000, 1000 * frame, frame, bits, 0)
    assert sound(tmp_path, data) == (header, SAMPLES, (0, frames, frames))


@pytest.mark.parametrize(("last", "length"), [(29, 20), (119, 110), (120, 110)])
def test_loops_count_frames(tmp_path, last, length):
    assert sound(tmp_path, wav(fmt(), DATA, sampler(10, last)))[2] == (10, length, 15)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.png", b"", "not a PNG or JPEG"),
        ("a.png", saved(Image.new("L", (1, 1)), "GIF"), "not a PNG or JPEG"),
        ("a.png", saved(Image.effect_noise((64, 64), 50))[:500], "damaged"),
        ("a.png", png(16385, 8, 0, b""), "too large"),
        ("a.png", png(1 << 30, 8, 0, b""), "too large"),
        ("a.wav", b"ID3", "not a RIFF WAVE"),
        ("a.wav", wav(fmt()), "no 'data' chunk"),
        ("a.wav", wav(fmt(), DATA)[:-10], "230 of 240 bytes"),
        ("a.wav", wav(fmt(), chunk(b"data", b""), chunk(b"LIST", b"INFO")), "no samples"),
        ("a.wav", wav(fmt(2, bits=4), DATA), "4-bit ADPCM cannot be packed"),
        ("a.wav", wav(fmt(channels=0), DATA), "0 channels"),
        ("a.wav", wav(fmt(), DATA, sampler(10, 500)), "outside the 120 frames"),
    ],
    ids=range(12),
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, name, data, cause):
    message = refusal(tmp_path, {name: data})
    assert message.startswith(f"{name}: error: ")
    assert cause in message


def font(*glyphs, **fields):
    table = {"$type": "GfSpriteFont", "texture": "_a.png", "glyphs": glyphs, **fields}
    return {"font.json": table, "_a.png": dot(0, 0, 0, 255)}


def test_glyphs_get_defaults_from_their_bounds_and_go_in_order(tmp_path):
    a, b = {"character": "a", "bounds": [1, 2, 3, 4]}, {"character": 233, "bounds": [5, 6, 7, 8]}
    full_a = {**a, "cropping": [0, 0, 3, 4], "kerning": [0, 3, 0]}
    full_b = {**b, "cropping": [0, 0, 7, 8], "kerning": [0, 7, 0]}
    short = pack(tmp_path, font(b, a))
    assert short == pack(tmp_path, font(full_a, full_b))
    assert "aé".encode() in short["font"]


GLYPH = {"character": "a", "bounds": [0, 0, 1, 1]}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (font(GLYPH, {"character": "b"}), "glyphs[1]: a glyph needs 'bounds'"),
        (font({"bounds": [0, 0, 1, 1]}), "glyphs[0]: a glyph needs 'character'"),
        (font({**GLYPH, "kernig": 0}), "no field 'kernig'; did you mean 'kerning'?"),
        (font({**GLYPH, "cropping": [1]}), "glyphs[0]: cropping: expected a list of 4"),
        (font(GLYPH, {**GLYPH, "character": 97}), "glyphs[1]: 'a' has a glyph already"),
        (font(GLYPH, default_character="?"), "default_character: '?' has no glyph"),
    ],
)
def test_a_wrong_glyph_is_named(tmp_path, files, message):
    assert message in refusal(tmp_path, files)
