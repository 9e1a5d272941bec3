"""Learning which candidate did the action."""
