"""The recipes of the models that ship with whodunk. None of them reads a `test` split."""
