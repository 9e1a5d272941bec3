"""The people in a frame who could be the actor."""
