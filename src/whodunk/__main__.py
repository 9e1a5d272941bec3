"""`python -m whodunk`."""

from whodunk.cli import main

main()
