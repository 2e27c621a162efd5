"""Runs a ContentTypeReader on symbols in place of bytes, to learn what it reads."""
