#!/usr/bin/env python3
"""The same as the `lucid` command."""

from lucid.cli import main

if __name__ == "__main__":
    main()
