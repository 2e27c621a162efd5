"""One module per command. Each has `run(arguments)`, which returns the exit status."""

# Besides the default one, `generate`.
COMMANDS = {
    "init": "start a game: a schema, main.c and CMakeLists.txt",
    "stubs": "print empty definitions of the hooks that the game owes",
    "json-schema": "print a JSON Schema, for completion and help in editors",
    "inspect": "print a save as JSON, one field to a line",
    "pack": "build .xnb files from data, images and sounds",
    "import": "write a schema from C# source",
}
