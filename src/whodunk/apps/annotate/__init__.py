"""The local page for picking actors."""
