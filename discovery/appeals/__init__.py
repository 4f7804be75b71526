"""\"Can you help?\": a request that nobody has answered is shown to a few likely people."""
