"""Draws the sprites, skies and fonts in this folder. Needs Pillow: python art.py"""

import json
import math
import random
from pathlib import Path

from PIL import Image, ImageChops, ImageColor, ImageDraw, ImageFilter

HERE = Path(__file__).parent
SCALE = 4  # Everything is drawn this much larger, and then shrunk, for smooth edges.


def save(image, name):
    path = HERE / f"{name}.png"
    path.parent.mkdir(exist_ok=True)
    image.save(path, optimize=True)


def points(text):
    return [tuple(map(float, point.split(","))) for point in text.split()]


def mirrored(text):
    """A whole outline from its right half."""
    half = points(text)
    return half + [(-x, y) for x, y in reversed(half)]


def ring(radius, sides=40, x=0, y=0):
    angles = (math.tau * side / sides for side in range(sides))
    return [(x + radius * math.sin(angle), y + radius * math.cos(angle)) for angle in angles]


def sprite(name, size, color, shapes):
    """Glowing outlines round the centre, each filled with a shade: 0 dark, 1 bright, or None."""
    rgb, side = ImageColor.getrgb(color), size * SCALE
    edge = tuple((channel * 2 + 255) // 3 for channel in rgb)
    body = Image.new("RGBA", (side, side), (*rgb, 0))
    draw = ImageDraw.Draw(body)
    for outline, shade in shapes:
        path = [(side / 2 + x * SCALE, side / 2 + y * SCALE) for x, y in outline]
        if shade is not None:
            draw.polygon(path, tuple(min(255, int(12 + c * shade + 150 * shade**4)) for c in rgb))
        draw.line(path + path[:2], edge, 6, joint="curve")
    halo = Image.new("RGBA", body.size, rgb)
    halo.putalpha(body.getchannel("A").filter(ImageFilter.GaussianBlur(4 * SCALE)))
    save(Image.alpha_composite(halo, body).resize((size, size), Image.LANCZOS), f"sprites/{name}")


def sprites():
    def hull(name, size, color, *parts):
        sprite(name, size, color, [(mirrored(half), shade) for half, shade in parts])

    hull(
        "ship", 96, "#40d8ff",
        ("0,-8 12,-2 26,10 29,-8 33,22 14,18 0,20", 0.15),
        ("0,-34 6,-18 10,8 12,24 5,26 0,21", 0.35),
        ("0,-16 3.5,-6 3,4 0,7", 1),
    )  # fmt: skip
    hull(
        "dart", 72, "#ff4f8b",
        ("0,-8 20,-20 15,2 0,23", 0.15),
        ("0,-14 7,-2 0,23", 0.4),
        ("0,-4 2.5,1 0,8", 1),
    )  # fmt: skip
    hull(
        "wasp", 88, "#ffb02e",
        ("0,-6 14,-20 30,-12 27,18 20,-2 8,8 0,8", 0.15),
        ("0,-20 9,-10 9,8 0,26", 0.35),
        ("0,-7 4,0 0,9", 1),
    )  # fmt: skip
    hull(
        "warden", 120, "#6dff8a",
        ("0,-14 26,-30 44,-8 40,24 30,36 30,6 0,14", 0.12),
        ("0,-30 18,-20 22,8 10,28 0,28", 0.25),
        ("0,-13 11,-6 11,6 0,13", 0.5),
        ("0,-5 4,0 0,5", 1),
    )  # fmt: skip
    hull(
        "queen", 256, "#c678ff",
        ("0,-30 50,-62 96,-46 114,4 98,66 88,8 60,-6 0,20", 0.1),
        ("0,-36 44,-40 72,-8 62,52 48,78 44,24 0,36", 0.18),
        ("0,-52 14,-74 22,-48 36,-20 30,30 12,62 0,48", 0.28),
        ("0,-28 20,-14 20,14 0,32", 0.5),
        ("0,-13 9,0 0,16", 1),
    )  # fmt: skip
    hull("bullet", 32, "#60e8ff", ("0,-9 2.5,-2 2.5,6 0,8", 1))
    sprite("orb", 40, "#ff5030", [(ring(5.5), 0.85), (ring(2.5), 1)])
    sprite("bubble", 120, "#70b8ff", [(ring(46), None), (ring(43, 6), None)])
    badge = (ring(19, 6), 0.12)
    fan = [(ring(2, 12, x, y), 1) for x, y in points("-8,-3 0,-8 8,-3 0,7")]
    sprite("spread", 64, "#5dffd0", [badge, *fan])
    sprite("rapid", 64, "#ffe85a", [badge, (points("3,-12 -6,2 0,2 -3,12 6,-2 0,-2"), 1)])
    sprite("shield", 64, "#70b8ff", [badge, (mirrored("0,-10 8,-7 7,4 0,11"), 0.8)])


def sky(name, *colors):
    """Clouds of each colour, small, since the game stretches them."""
    chance, size = random.Random(name), (320, 180)
    image = Image.new("RGB", size, "#03040b")
    for color in colors:
        clouds = Image.new("L", size, 128)
        for cells, weight in (4, 0.9), (9, 0.4), (20, 0.22), (44, 0.12), (90, 0.06):
            grid = (cells, cells * 2 // 3 + 1)
            noise = Image.frombytes("L", grid, chance.randbytes(grid[0] * grid[1]))
            clouds = Image.blend(clouds, noise.resize(size, Image.BICUBIC), weight)
        clouds = clouds.point(lambda value: min(255, int(420 * (value / 255) ** 2.6)))
        tinted = ImageChops.multiply(clouds.convert("RGB"), Image.new("RGB", size, color))
        image = ImageChops.add(image, tinted)
    save(image, f"skies/{name}")


# Each letter is strokes through a grid of x 0 to 4 and y 0 to 6; "0640" runs from 0,6 to 4,0.
STROKES = {
    " ": "", "A": "060110304146 0444", "B": "033342413000063645443303", "C": "4130100105163645",
    "D": "00304145360600", "E": "40000646 0333", "F": "400006 0333", "G": "41301001051636454323",
    "H": "0006 4046 0343", "I": "1030 2026 1636", "J": "4045361605", "K": "0006 401346 0313",
    "L": "000646", "M": "0600234046", "N": "06004640", "O": "103041453616050110",
    "P": "06003041423303", "Q": "103041453616050110 2446", "R": "06003041423303 2346",
    "S": "413010010213334445361605", "T": "0040 2026", "U": "000516364540", "V": "002640",
    "W": "0006234640", "X": "0046 4006", "Y": "002340 2326", "Z": "00400646",
    "0": "103041453616050110 3214", "1": "112026 1636", "2": "0110304142050646",
    "3": "01103041423323 334445361605", "4": "36300444", "5": "4000033344453606",
    "6": "30100105163645443303", "7": "004016", "8": "13020110304142331304051636454433",
    "9": "16364541301001021343", ".": "2526", ",": "2517", ":": "2122 2526", "-": "1333",
    "/": "4006", "'": "2021", "!": "2024 2626", "?": "01103041422324 2626", "_": "0646",
    "(": "30212536", ")": "10212516", "[": "30101636", "]": "10303616",
}  # fmt: skip


def font(name, unit, weight):
    """A sheet of equal cells, and the GfSpriteFont that says where each is."""
    width, height = round(unit * 4 + weight) + 2, round(unit * 7 + weight) + 2
    mask = Image.new("L", (width * len(STROKES) * SCALE, height * SCALE))
    draw, radius, inset = ImageDraw.Draw(mask), weight * SCALE / 2, 1 + weight / 2
    glyphs = []
    for cell, (letter, strokes) in enumerate(STROKES.items()):
        for stroke in strokes.split():
            path = [
                ((cell * width + inset + int(x) * unit) * SCALE, (inset + int(y) * unit) * SCALE)
                for x, y in zip(stroke[::2], stroke[1::2], strict=True)
            ]
            draw.line(path, 255, round(weight * SCALE))
            for x, y in path:
                draw.ellipse((x - radius, y - radius, x + radius - 1, y + radius - 1), 255)
        bounds = [cell * width, 0, width, height]
        glyphs += [{"character": c, "bounds": bounds} for c in sorted({letter, letter.lower()})]
    sheet = Image.new("RGBA", (width * len(STROKES), height), "white")
    sheet.putalpha(mask.resize(sheet.size, Image.BOX))
    save(sheet, f"fonts/_{name}")  # With the underscore, it is packed only inside the font.
    head = {
        "$type": "GfSpriteFont",
        "texture": f"_{name}.png",
        "line_spacing": height,
        "spacing": round(unit) - 2,
        "default_character": "?",
    }
    rows = ",\n".join(f"  {json.dumps(glyph)}" for glyph in glyphs)
    text = f'{json.dumps(head)[:-1]}, "glyphs": [\n{rows}\n]}}\n'
    (HERE / "fonts" / f"{name}.json").write_text(text)


if __name__ == "__main__":
    sprites()
    sky("violet", "#2a104c", "#061c38")
    sky("ember", "#401018", "#1c0c38")
    sky("teal", "#05262e", "#161040")
    font("small", 1.5, 1.25)
    font("large", 4.5, 3)
