"""Training the networks for kits and numbers, with no labelled video."""
