"""The sports that the setting `sport` can name."""

from typing import Literal

from whodunk.basketball.sport import BASKETBALL
from whodunk.sport import GENERIC

SportName = Literal["basketball", "generic"]
SPORTS = {sport.name: sport for sport in (BASKETBALL, GENERIC)}
BUILT_IN_ACTIONS = [action for sport in SPORTS.values() for action in sport.actions]
