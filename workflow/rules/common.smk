# The configuration, the sheets, and what the rules of all stages share.

import atexit
import gc
import json
import logging
import os
import re
import sys
from pathlib import Path

from whodunk.project.config import load_config
from whodunk.project.sports import BUILT_IN_ACTIONS
from whodunk.project.layers import ASSIGNMENTS_VARIABLE, Layers, laid_over
from whodunk.errors import UserError, raise_together
from whodunk.grounding.features.settings import NOTHING_TO_FINETUNE
from whodunk.project.gpus import visible_gpus
from whodunk.project.guards import folder_problems, refuse_forgotten_sheet
from whodunk.project.labelling import label_problems, searched_games
from whodunk.project.shards import game_sizes, plan_shards, read_shards
from whodunk.project.launch import name_python_plainly
from whodunk.core.runs import read_snapshot
from whodunk.io.sheets import read_sheets
from whodunk.io.sheets.roster import project_roster
from whodunk.project.files import file_problems
from whodunk.project.footage import footage_problems
from whodunk.project.sport_choice import settle_sport
from whodunk.project.studies import Studies

ROOT = Path(workflow.basedir)
ENVIRONMENT = str(ROOT / "envs" / "whodunk.yaml")
TARGETS = []  # each stage adds what the sheets allow

logging.raiseExceptions = False  # on a full disk, each line of the log would add a traceback
logging.getLogger("whodunk").addHandler(logging.StreamHandler())  # for the checks below
logging.getLogger("whodunk").setLevel(logging.INFO)
name_python_plainly()
# Searching a season's jobs for garbage, again and again, would take a sixth of a dry run.
gc.set_threshold(50_000)
atexit.register(gc.freeze)
# Unless GPUs are counted, `gpu=1` limits nothing. A count of 0 turns it into `gpu=0`.
if "gpu" not in workflow.global_resources:
    workflow.register_resource("gpu", len(visible_gpus()))


def read_project():
    assignments = json.loads(os.environ.get(ASSIGNMENTS_VARIABLE, "[]"))
    layers = Layers(workflow.overwrite_configfiles or [], assignments)
    given = laid_over(layers.given(), workflow.config_settings.config)
    chosen = load_config(given, origins=layers.named())
    if chosen.grounding.finetune and not (chosen.features.backbone or chosen.model):
        raise UserError(NOTHING_TO_FINETUNE)
    demo = chosen.data is None
    if demo:
        from whodunk.demo.sheets import write_demo

        refuse_forgotten_sheet()
        write_demo(chosen.sheets_folder, chosen.demo)
    sheets = read_sheets(chosen.sheets_folder, BUILT_IN_ACTIONS)
    chosen, sport_note = settle_sport(chosen, sheets)
    logger.info(sport_note)
    problems = [*folder_problems(chosen, sheets), *([] if demo else file_problems(sheets))]
    raise_together([*problems, *label_problems(chosen, sheets)])
    raise_together([] if demo else footage_problems(chosen, sheets))
    sizes = game_sizes(sheets, searched_games(chosen, sheets))
    roster = project_roster(sheets.folder, list(sheets.videos.game))
    return (
        chosen,
        sheets,
        roster,
        plan_shards(sizes, chosen.shard_clips, read_shards(chosen.results)),
    )


try:
    # A cluster job parses this file again, and must not see edits made since its run began.
    CONFIG, SHEETS, ROSTER, SHARDS, STAMPS = read_snapshot() or (*read_project(), {})
except (UserError, OSError) as error:
    logger.error(str(error))
    sys.exit(1)

config.update(CONFIG.model_dump(mode="json"))
R = CONFIG.results
DEMO = CONFIG.data is None
VIDEOS = {}  # game: its rows of videos.csv
for row in SHEETS.videos.itertuples():
    VIDEOS.setdefault(row.game, []).append(row)
LOGGED_GAMES = [game for game, rows in VIDEOS.items() if rows[0].plays]
GAMES = [game for games in SHARDS.values() for game in games]  # of the grounding study
STUDIES = Studies(CONFIG)


wildcard_constraints:
    game="[A-Za-z0-9_-]+",
    games="[A-Za-z0-9_-]+",  # a shard: one game, or several short ones
    name="[A-Za-z0-9_-]+",
    study=f"(?:{'|'.join(map(re.escape, STUDIES.configs))})",  # an experiment's folder, or ""


def settings(section):
    return section.model_dump(mode="json")


def shard_files(stage, kind="h5"):
    return [f"{R}/{stage}/{shard}.{kind}" for shard in SHARDS]


def config_of(wildcards):
    return STUDIES.configs[wildcards.study]


def settings_of(section):
    return lambda wildcards: settings(getattr(config_of(wildcards), section))


def shared(stage):
    """A shard's file of a stage, which a study shares with all that agree on its settings."""
    return lambda wildcards: f"{R}/{STUDIES.stage(wildcards.study, stage)}/{wildcards.games}.h5"


def games_of(wildcards):
    name = wildcards.get("games") or wildcards.game
    return SHARDS.get(name, [name])


def tables(*names):
    return expand(R / "tables/{name}.{kind}", name=names, kind=["csv", "tex"])


def demo_video(name):
    return str(CONFIG.sheets_folder / "videos" / f"{name}.mp4")
