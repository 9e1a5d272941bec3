# Rules of the plays stage.
