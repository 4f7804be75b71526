"""The JSON routes for interests and findings."""
