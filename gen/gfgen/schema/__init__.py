"""Reads a schema file and checks its shape."""
