"""Reads a save without its schema, for `gfgen inspect`. docs/save-format.md has the format.

`container` checks and decodes the file. `document`, `members` and `columns` check what it holds,
and describe that as `nodes`, which print JSON. `scalars` has the text of single values.
"""
