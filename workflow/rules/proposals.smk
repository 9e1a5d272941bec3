# Rules of the proposals stage.
