"""The page that a run ends with, and the sentences that it opens with."""
