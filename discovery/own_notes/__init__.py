"""What a user has themselves written down about an interest. Nothing here is a finding, and nothing leaves."""
