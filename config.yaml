# The settings that people change. docs/configuration.md lists them all.
# Paths count from the folder in which the workflow runs.

# The folder with videos.csv, events.csv and boxes.csv. Left empty, the demo runs.
data:

# `basketball`, or `generic` for any other sport. It chooses the detector and the cues. Left empty,
# it follows from the sheets, and the log says how.
sport:

results: results
seed: 0

# `paper` selects all of the grounding paper's choices, and needs a GPU.
recipe: default
