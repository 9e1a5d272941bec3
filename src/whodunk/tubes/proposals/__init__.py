"""The four proposal methods."""
