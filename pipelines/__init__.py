"""The one graph, and the ways to run it."""
