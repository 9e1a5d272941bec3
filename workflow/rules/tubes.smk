# Rules of the tubes stage.
