"""The chaos run and the benchmark. Each runs a whole Lucid of its own, in a temporary home."""
