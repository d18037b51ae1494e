"""Methods, the parts they are made of, and how they are fitted."""
