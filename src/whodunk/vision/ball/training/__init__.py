"""Training the ball finder from a few marks and unlabelled video."""
