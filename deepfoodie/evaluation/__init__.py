"""Scores on the test split, and the report."""
