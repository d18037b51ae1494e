"""The work that scales with the data."""
