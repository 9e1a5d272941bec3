"""Probabilistic multiple-instance learning (PMIL) on plain bags of vectors."""
