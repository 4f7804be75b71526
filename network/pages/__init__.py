"""Pages about what a user tells and what leaves, and the plumbing that every page shares."""
