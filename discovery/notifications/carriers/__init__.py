"""The three ways in which a notification travels. Each module has a `send` that returns or raises `NotSent`."""
