"""Using a bundle. Nothing here imports TensorFlow, TFX or Beam."""
