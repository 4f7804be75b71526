"""Work that starts on a schedule or an event. See docs/triggers.md."""
