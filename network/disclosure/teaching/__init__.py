"""Makes the tagger's weights from the files in `data`. Lucid itself never runs this."""
