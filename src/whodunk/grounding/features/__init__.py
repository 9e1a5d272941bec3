"""What the model sees of each candidate."""
