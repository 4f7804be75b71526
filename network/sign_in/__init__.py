"""How people get in: one-time links, invitations and Google."""
