"""Placing each logged shot on its release in the footage."""
