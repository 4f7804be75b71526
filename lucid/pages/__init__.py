"""Pages that span every app: Home, the first visit and settings."""
