"""Makes a schema from C# source.

`source` answers questions about the C#, `readers` follows hand-written readers through it, and the
modules here decide what goes in the schema and write it.
"""
