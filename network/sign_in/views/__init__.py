"""The pages of signing in, inviting, and a member's ways in."""
