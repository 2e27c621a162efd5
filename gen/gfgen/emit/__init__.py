"""Turns a model into files, and keeps an output folder up to date."""
