"""Ingredients, labels, similar dishes and clusters from food photos and recipes."""
