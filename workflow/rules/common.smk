# The configuration, the sheets, and what the rules of all stages share.

import sys
from pathlib import Path

from whodunk.config import load_config
from whodunk.errors import UserError
from whodunk.files import safe_name
from whodunk.provenance import code_digest, digest, stamp
from whodunk.sheets import read_sheets

ROOT = Path(workflow.basedir)
ENVIRONMENT = str(ROOT / "envs" / "whodunk.yaml")
TARGETS = []  # each stage adds what the sheets allow

try:
    CONFIG = load_config(config)
    R = str(CONFIG.results)
    DEMO = CONFIG.data is None
    DATA = Path(R, "demo") if DEMO else CONFIG.data
    if DEMO:
        from whodunk.demo.sheets import write_demo

        write_demo(DATA, CONFIG.demo)
    SHEETS = read_sheets(DATA)
except UserError as error:
    logger.error(str(error))
    sys.exit(1)

VIDEOS = {}  # game: its rows of videos.csv
for row in SHEETS.videos.itertuples():
    VIDEOS.setdefault(row.game, []).append(row)
LOGGED_GAMES = [game for game, rows in VIDEOS.items() if rows[0].plays]
GAMES = list(dict.fromkeys([*LOGGED_GAMES, *SHEETS.events.game]))  # of the grounding study


wildcard_constraints:
    game="[A-Za-z0-9_-]+",
    name="[A-Za-z0-9_-]+",


def code_of(script):
    """A parameter that changes with any source that a script reaches, so that its rule reruns."""
    return code_digest(ROOT / "workflow" / "scripts" / f"{script}.py")


def settings(section):
    return section.model_dump(mode="json")


def footage(wildcards):
    """The paths of a game's videos."""
    return [row.path for row in VIDEOS[wildcards.game]]


def video_names(wildcards):
    """The same videos as videos.csv names them."""
    return [row.video for row in VIDEOS[wildcards.game]]


def footage_stamps(wildcards):
    """A parameter that changes when a video is replaced, even by an older file."""
    return [] if DEMO else [stamp(path) for path in footage(wildcards)]


def tables(*names):
    return expand(R + "/tables/{name}.{kind}", name=names, kind=["csv", "tex"])


WEIGHTS = {}  # file name: hub name or path


def weights(name):
    """The input of a rule that loads these weights. Fetching them first spares nodes a network."""
    WEIGHTS[safe_name(name)] = name
    return f"{R}/weights/{safe_name(name)}.txt"
