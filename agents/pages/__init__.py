"""Pages about what a user's agent is doing."""
