# Rules of the detect stage.
