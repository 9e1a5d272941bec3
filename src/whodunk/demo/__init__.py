"""A rendered broadcast that exercises the whole workflow."""
