"""Detection, tracking and pretrained backbones. Nothing here knows the rules of a game."""
