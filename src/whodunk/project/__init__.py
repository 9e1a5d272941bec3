"""A project folder: its settings, its checks, and running the workflow on it."""
