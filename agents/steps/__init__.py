"""The steps of a wake. Code picks each one, and gives it only the material and tools in its row."""
