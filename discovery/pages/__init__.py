"""Pages about asking, interests and findings."""
