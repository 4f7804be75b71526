"""What every JSON route shares, and the routes for a user's profile, inputs and outbox."""
