"""Files of notes, brought in as inputs in the background."""
