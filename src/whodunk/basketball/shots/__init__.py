"""The shot finder: when the ball is released, and what kind of shot it is."""
