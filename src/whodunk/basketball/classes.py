"""The classes of shots."""

SHOTS = ("free-throw", "dunk", "layup", "two-point", "three-point")  # in the paper's order
