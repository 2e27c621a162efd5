"""What a file becomes, by its extension."""

# A folder packs only these. It often holds the other kinds for data files to name, or as drafts.
FOLDER_KINDS = {
    ".json": "JSON",
    ".toml": "TOML",
    ".png": "image",
    ".jpg": "image",
    ".jpeg": "image",
    ".wav": "sound",
}
_IMAGES = ".bmp .tga .gif .tif .tiff .webp .dds .psd .ico .pcx .pbm .pgm .ppm .pnm .qoi .sgi .jfif"
ALL_KINDS = {
    **FOLDER_KINDS,
    **dict.fromkeys((*_IMAGES.split(), ".jpe", ".jp2", ".j2k", ".avif"), "image"),
    **dict.fromkeys((".ogg", ".mp3", ".flac", ".opus", ".wma", ".m4a"), "song"),
    **dict.fromkeys((".aif", ".aiff"), "sound"),
    ".spritefont": "font",
}
