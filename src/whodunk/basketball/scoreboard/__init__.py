"""Reading the period, the game clock and the scores from a broadcast's graphic."""
