"""A conversation between an asker and the peer behind a finding, and blocking."""
