"""The graph on Vertex AI: compiling it, submitting it, and what its containers run."""
