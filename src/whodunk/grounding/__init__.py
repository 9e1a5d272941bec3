"""The grounding study: clips, labels, the model, its training, and its tables and figures."""
