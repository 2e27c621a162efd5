"""Generates C11 pools, caches, task pools and content readers from a TOML schema.

The supported interface is the `gfgen` command. Every Python module here is internal.
"""

__version__ = "0.2.0"
