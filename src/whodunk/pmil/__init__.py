"""Probabilistic multiple-instance learning on tubes."""
