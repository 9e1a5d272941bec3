"""The classes of shots."""

SHOTS = ("free-throw", "dunk", "layup", "two-point", "three-point")  # in the paper's order
FREE_THROW, DUNK, LAYUP, TWO_POINT, THREE_POINT = SHOTS
