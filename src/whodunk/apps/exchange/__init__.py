"""Boxes and predictions in the formats of other tools."""
