"""What actors look like, learnt from what moves, and the tubes and features that follow from it."""
