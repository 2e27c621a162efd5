"""Resolves a schema into what the templates print: types, C names and flags."""
