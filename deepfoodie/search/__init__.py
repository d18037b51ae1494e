"""Finding dishes in a bundle's catalogue. Nothing here imports TensorFlow, TFX or Beam."""
