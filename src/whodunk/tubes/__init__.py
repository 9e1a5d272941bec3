"""Spatio-temporal tube proposals."""
