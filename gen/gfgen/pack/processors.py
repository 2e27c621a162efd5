"""What MGCB's stock importers, processors and parameters mean to pack."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from gfgen.errors import did_you_mean, one_of, quote
from gfgen.pack.errors import PackError, UnsupportedError, Warn
from gfgen.pack.kinds import ALL_KINDS
from gfgen.pack.mgcb import Item
from gfgen.pack.options import MAGENTA, Color, Options

_KINDS = {
    "TextureProcessor": "image",
    "FontTextureProcessor": "sheet",
    "FontDescriptionProcessor": "font",
    "LocalizedFontProcessor": "font",
    "SoundEffectProcessor": "sound",
    "SongProcessor": "song",
}
_DEFAULT_PROCESSORS = {
    "TextureImporter": "TextureProcessor",
    "FontDescriptionImporter": "FontDescriptionProcessor",
    "WavImporter": "SoundEffectProcessor",
    **dict.fromkeys(("Mp3Importer", "OggImporter", "WmaImporter"), "SongProcessor"),
    "EffectImporter": "EffectProcessor",
    **dict.fromkeys(("FbxImporter", "XImporter", "OpenAssetImporter"), "ModelProcessor"),
    **dict.fromkeys(("H264Importer", "WmvImporter"), "VideoProcessor"),
    "XmlImporter": "PassThroughProcessor",
}
_DEFAULT_IMPORTERS = {
    ".fx": "EffectImporter",
    **dict.fromkeys((".fbx", ".x", ".obj", ".dae", ".gltf", ".glb", ".3ds"), "OpenAssetImporter"),
    **dict.fromkeys((".mp4", ".wmv"), "H264Importer"),
    ".xml": "XmlImporter",
}
_NOT_BUILT = {
    "EffectProcessor": "it is a shader",
    "ModelProcessor": "it is a model",
    "MaterialProcessor": "it is a material",
    "VideoProcessor": "it is a video",
    "PassThroughProcessor": "it is XML data; pack takes data as JSON or TOML",
}
_PARAMETERS = {
    "image": (
        *("ColorKeyColor", "ColorKeyEnabled", "GenerateMipmaps", "PremultiplyAlpha"),
        *("ResizeToPowerOfTwo", "MakeSquare", "TextureFormat"),
    ),
    "sheet": ("FirstCharacter", "PremultiplyAlpha", "TextureFormat"),
    "font": ("PremultiplyAlpha", "TextureFormat"),
    "sound": ("Quality",),
    "song": ("Quality",),
}


def kind_of(item: Item) -> str:
    """Raises UnsupportedError. With no processor MGCB goes by the importer, or the extension."""
    extension = item.path.suffix.lower()
    importer = item.importer or _DEFAULT_IMPORTERS.get(extension, "")
    processor = item.processor or _DEFAULT_PROCESSORS.get(importer, "")
    if processor and processor not in _KINDS and processor not in _NOT_BUILT:
        raise UnsupportedError(f"it needs {quote(processor)}, a processor of the game's own")
    if importer and importer not in _DEFAULT_PROCESSORS:
        raise UnsupportedError(f"it needs {quote(importer)}, an importer of the game's own")
    if _passes_an_image_through(item):
        return "image"
    if processor in _NOT_BUILT:
        raise UnsupportedError(_NOT_BUILT[processor])
    if not processor and extension not in ALL_KINDS:
        raise UnsupportedError("it names no processor, and its extension has no default")
    return _KINDS[processor] if processor else ALL_KINDS[extension]


def options_of(item: Item, kind: str, given: Options, warn: Warn) -> Options:
    """The command line replaces MGCB's defaults, and the item's parameters replace both."""
    if _passes_an_image_through(item):
        for written in item.parameters:
            warn(f"the parameter {quote(written)} is ignored, as PassThroughProcessor has none")
        return replace(given, premultiply=False)
    chosen: dict[str, Any] = {"color_key": given.color_key or MAGENTA} if kind == "image" else {}
    known = _PARAMETERS.get(kind, ())
    spellings = {name.lower(): name for name in known}
    for written, text in item.parameters.items():
        if not (name := spellings.get(written.lower())):
            warn(f"the parameter {quote(written)} is ignored{did_you_mean(written, known)}")
            continue
        setting, parse = _SETTINGS[name]
        try:
            chosen[setting] = parse(text)
        except PackError as error:
            warn(f"{name} is {error}, not {quote(text)}; its default is used")
    if not chosen.pop("keyed", True):
        chosen["color_key"] = None
    if (surface := chosen.pop("format", "Color")).lower() not in ("color", "nochange"):
        warn(f"TextureFormat {quote(surface)} is built as 'Color': no loss, at 4 bytes a pixel")
    if kind == "sound" and chosen.get("quality", "best") != "best":
        warn(f"Quality {quote(chosen['quality'].title())} is built as 'Best': PCM, and not ADPCM")
    return replace(given, narrow_samples=True, **chosen)


def _passes_an_image_through(item: Item) -> bool:
    is_image = ALL_KINDS.get(item.path.suffix.lower()) == "image"
    return is_image and item.processor == "PassThroughProcessor"


def _choice(text: str, *words: str) -> str:
    if text.strip().title() not in words:
        raise PackError(one_of(words))
    return text.strip().lower()


def _bool(text: str) -> bool:
    return _choice(text, "True", "False") == "true"


def _color(text: str) -> Color:
    """MonoGame writes 255,0,255,255, and XNA {R:255 G:0 B:255 A:255}."""
    parts = re.sub(r"[{},]|[RGBA]:", " ", text).split()
    if len(parts) != 4 or not all(re.fullmatch("[0-9]{1,3}", n) and int(n) < 256 for n in parts):
        raise PackError("four numbers such as 255,0,255,255")
    return tuple(map(int, parts))


def _character(text: str) -> str:
    """The default is a space, which many editors trim from the end of the line."""
    if len(text.strip()) > 1:
        raise PackError("one character")
    return text.strip() or text[:1] or " "


_SETTINGS: dict[str, tuple[str, Callable[[str], object]]] = {
    "ColorKeyColor": ("color_key", _color),
    "ColorKeyEnabled": ("keyed", _bool),
    "GenerateMipmaps": ("mipmaps", _bool),
    "PremultiplyAlpha": ("premultiply", _bool),
    "ResizeToPowerOfTwo": ("power_of_two", _bool),
    "MakeSquare": ("square", _bool),
    "TextureFormat": ("format", str.strip),
    "FirstCharacter": ("first_character", _character),
    "Quality": ("quality", lambda text: _choice(text, "Low", "Medium", "Best")),
}
