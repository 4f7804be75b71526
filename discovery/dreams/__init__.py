"""What a user's coding assistant has absorbed, and the dreams that it makes of that. See docs/assistants.md."""
