"""One module per command. Each has `run(arguments)`, which returns the exit status."""

# Besides the default one, `generate`.
COMMANDS = {
    "pack": "build .xnb files from data, images and sounds",
}
