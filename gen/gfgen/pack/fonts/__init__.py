"""Builds SpriteFont assets, from a description and a font file or from a sheet of glyphs."""
