"""Files that a user owns, with every version. See docs/artifacts.md."""
