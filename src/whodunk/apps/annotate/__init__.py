"""The local page for reviewing events and picking their actors."""
