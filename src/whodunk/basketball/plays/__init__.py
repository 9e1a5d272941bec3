"""ESPN play-by-play: fetching, parsing and classifying shots."""
