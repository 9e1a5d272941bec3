"""What every layer uses: boxes, metrics, the base of the settings, progress and threads."""
