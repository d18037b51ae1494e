"""One thin TFX component a file."""
