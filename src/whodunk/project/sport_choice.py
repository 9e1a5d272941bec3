"""The sport of a project, and the line of the log that says why."""

import re

from whodunk.core.actions import action_key
from whodunk.io.sheets import Sheets, read_sheets
from whodunk.project.config import Config
from whodunk.project.labelling import FINDING, settle_labels
from whodunk.project.sports import BUILT_IN_ACTIONS, SportName

# Both are matched against `action_key`s.
_ONLY_BASKETBALL = re.compile(
    "dunk|layup|freethrow|(two|three|[23])(point|pt)|jumpshot|hookshot|fadeaway|alleyoop|^basket"
)
_SHOT = re.compile("(made|missed)?(shots?|shoot|shooting|shooter|jumper)(made|missed|attempt)?")
_ALSO_BASKETBALL = re.compile(
    "made|make|miss(ed)?|pass|block|steal|rebound|dribble|assist|foul|turnover|screen|two|three"
)


def settle_sport(config: Config, sheets: Sheets) -> tuple[Config, str]:
    """The config with its sport, detector and events' source chosen, and a line on the choice."""
    suggested, evidence = infer_sport(sheets)
    if not config.sport:
        reason = f"since `sport` is not set and {evidence}"
    elif config.sport == suggested:
        reason = "as `sport` says"
    else:
        reason = f"as `sport` says, although {evidence}"
    config = config.for_sport(config.sport or suggested)
    note = f"The sport is {config.sport}, {reason}. The detector is {config.detect.model}."
    config = settle_labels(config, sheets)
    return config, f"{note} {FINDING}" if config.find_shots else note


def with_sport(config: Config) -> Config:
    """As the workflow would settle it, for a command that runs one of its stages."""
    if config.sport or not config.data:
        return config.for_sport(config.sport or "basketball")
    return settle_sport(config, read_sheets(config.data, BUILT_IN_ACTIONS))[0]


def infer_sport(sheets: Sheets) -> tuple[SportName, str]:
    """Shots are taken for basketball, unless an action beside them belongs to another sport."""
    if any(sheets.videos.plays):
        return "basketball", "a game has `plays`"
    actions = sorted({*sheets.events.action} - {""} or {*sheets.videos.action} - {""})
    if not actions:
        return "basketball", "the sheets name no action"
    keys = {action: action_key(action) for action in actions}
    foreign = [
        a
        for a, key in keys.items()
        if not (_SHOT.fullmatch(key) or _ALSO_BASKETBALL.fullmatch(key))
    ]
    for action, key in keys.items():
        if _ONLY_BASKETBALL.search(key) or (_SHOT.fullmatch(key) and not foreign):
            return "basketball", f"the sheets name the action `{action}`"
    return "generic", f"the sheets name `{(foreign or actions)[0]}` and no basketball shot"
