"""`python -m whodunk`."""

from whodunk.apps.cli import main

main()
