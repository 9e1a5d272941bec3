"""The ball finder: a heatmap from three frames, and the likeliest path through its peaks."""
