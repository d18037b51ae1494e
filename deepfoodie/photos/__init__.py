"""Decoding, resizing, hashing and augmenting photos."""
