"""Scoring predictions against true boxes."""
