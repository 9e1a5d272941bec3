# The configuration, the sheets, and what the rules of all stages share.

import atexit
import gc
import logging
import sys
from pathlib import Path

from snakemake.utils import update_config

from whodunk.config import load_config, read_given
from whodunk.errors import UserError, raise_together
from whodunk.files import safe_name
from whodunk.gpus import visible_gpus
from whodunk.guards import folder_problems, lock_results, refuse_forgotten_sheet
from whodunk.jobs import cause_of_failure
from whodunk.launch import name_python_plainly
from whodunk.origin import Origin
from whodunk.plays.source import is_game_id
from whodunk.provenance import code_digest, digest, stamp
from whodunk.sheets import read_sheets
from whodunk.sheets.files import file_problems

ROOT = Path(workflow.basedir)
ENVIRONMENT = str(ROOT / "envs" / "whodunk.yaml")
TARGETS = []  # each stage adds what the sheets allow

logging.raiseExceptions = False  # on a full disk, each line of the log would add a traceback
name_python_plainly()
# Searching a season's jobs for garbage, again and again, would take a sixth of a dry run.
gc.set_threshold(50_000)
atexit.register(gc.freeze)
# Unless GPUs are counted, `gpu=1` limits nothing. A count of 0 turns it into `gpu=0`.
if "gpu" not in workflow.global_resources:
    workflow.register_resource("gpu", len(visible_gpus()))

try:
    # --configfile replaces config.yaml, and --config overrides either.
    given = {}
    for layer in [*map(read_given, workflow.overwrite_configfiles or [None]), config]:
        update_config(given, layer)
    CONFIG = load_config(given)
    R = CONFIG.results
    DEMO = CONFIG.data is None
    DATA = CONFIG.sheets_folder
    if DEMO:
        from whodunk.demo.sheets import write_demo

        refuse_forgotten_sheet()
        write_demo(DATA, CONFIG.demo)
    SHEETS = read_sheets(DATA)
    CONFIG = CONFIG.suited_to(any(SHEETS.videos.plays), set(SHEETS.events.action))
    config.update(CONFIG.model_dump(mode="json"))
    # Without its footage, Snakemake would keep a table that new settings have outdated.
    raise_together([*folder_problems(CONFIG, SHEETS), *([] if DEMO else file_problems(SHEETS))])
    ORIGIN = Origin(CONFIG, SHEETS)
    ORIGIN.check()
except (UserError, OSError) as error:
    logger.error(str(error))
    sys.exit(1)

DATA_NAME = "synthetic" if DEMO else CONFIG.name or SHEETS.folder.resolve().name
VIDEOS = {}  # game: its rows of videos.csv
for row in SHEETS.videos.itertuples():
    VIDEOS.setdefault(row.game, []).append(row)
LOGGED_GAMES = [game for game, rows in VIDEOS.items() if rows[0].plays]
GAMES = list(dict.fromkeys([*LOGGED_GAMES, *SHEETS.events.game]))  # of the grounding study


wildcard_constraints:
    game="[A-Za-z0-9_-]+",
    name="[A-Za-z0-9_-]+",


def start_run():
    global LOCK
    try:
        LOCK = lock_results(R)
        ORIGIN.remember(whole=False)
    except (UserError, OSError) as error:
        raise WorkflowError(str(error)) from None


def finish_run():
    asked = workflow.dag_settings
    ORIGIN.remember(whole=not (asked.targets or asked.until or asked.omit_from))


def explain_failures():
    """Other jobs go on after a failure, so its cause has long left the screen."""
    causes = sorted(cause_of_failure(log) for job in workflow.scheduler.failed for log in job.log)
    advice = "Results that depend on failed jobs are missing or out of date. Run again once fixed."
    logger.error("\n".join(["", *causes, advice, ""]))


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


def rows_digest(sheet):
    """A parameter that changes with a game's own rows of a sheet, and with no others."""
    lines = sheet.drop(columns="row").astype(str).fillna("").to_numpy().tolist()
    rows = {}
    for game, line in zip(sheet.game, lines):
        rows.setdefault(game, []).append(line)
    return lambda wildcards: digest(repr(rows.get(wildcards.game)))


def per_game(stage, kind="h5"):
    return [f"{R}/{stage}/{game}.{kind}" for game in GAMES]


def tables(*names):
    return expand(R / "tables/{name}.{kind}", name=names, kind=["csv", "tex"])


WEIGHTS = {}  # file name: hub name or path


def weights(name):
    """The input of a rule that loads these weights. Fetching them first spares nodes a network."""
    WEIGHTS[safe_name(name)] = name
    return f"{R}/weights/{safe_name(name)}.txt"


def plays_source(wildcards):
    return VIDEOS[wildcards.game][0].plays


def espn_reply(wildcards):
    source = plays_source(wildcards)
    if not is_game_id(source):
        return source
    link = Path(R, "plays", f"{wildcards.game}.reply")
    if link.is_symlink() and not link.exists():
        link.unlink()  # its reply was removed, and Snakemake stops at a broken link
    return str(link)


def demo_video(name):
    """Absolute and without links, as the sheets give paths to the other rules."""
    return os.path.realpath(DATA / "videos" / f"{name}.mp4")


def logged_shots(wildcards):
    """The play-by-play of a game that has one."""
    if wildcards.game not in LOGGED_GAMES:
        return {}
    name = f"{wildcards.game}.csv"
    return {"shots": f"{R}/plays/{name}", "aligned": f"{R}/align/{name}"}
