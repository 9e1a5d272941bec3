"""What every layer uses: boxes, the base of the settings, progress and threads."""
