"""One module a command. Each has a Click command named `command`, and is found by its file name."""
