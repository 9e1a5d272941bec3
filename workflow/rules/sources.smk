# All that jobs read from outside the results, as parameters. Each reruns its rule when it changes,
# but not when it moves, and a job gets it as it was when the run began or else fails.

import filecmp
import shutil

from whodunk.project.excerpts import Excerpts
from whodunk.io.files import atomic, safe_name
from whodunk.io.sheets.cells import is_game_id
from whodunk.core.provenance import Digested, code_digest, code_files, digest, stamp


def stamps_of(paths):
    """Stamp files while parsing, not in a rule's function, so that cluster jobs get the stamps."""
    paths = list(map(str, paths))
    STAMPS.update({path: stamp(path) for path in paths if path not in STAMPS})
    return {path: STAMPS[path] for path in paths}


def source_files(paths):
    """Files or folders by name. The job's `value` is `paths`."""
    stamps = stamps_of(paths.values())
    return Digested({name: stamps[str(path)] for name, path in paths.items()}, paths, stamps)


def source_file(path):
    files = source_files({Path(path).name: path})
    return Digested(files, path, files.stamps)


def source_folders(*roots):
    """Every folder under these, for a job that reads them itself."""
    tops = [(root, top) for root in filter(None, roots) for top, _, _ in os.walk(root)]
    return source_files(
        {os.path.relpath(top, Path(root).parent): top for root, top in sorted(tops)}
    )


def code_of(script):
    """Changes with any source that a script reaches, so that its rule reruns."""
    path = ROOT / "workflow" / "scripts" / f"{script}.py"
    stamps = stamps_of(code_files(path))
    return Digested({script: code_digest(path)}, stamps=stamps)


def model_file(path):
    """For a model that is also an input. Snakemake itself follows one that a rule makes."""
    file = source_file(path)
    return lambda wildcards: {} if any(r.is_producer(str(path)) for r in workflow.rules) else file


# Tables keep the name that they were made under, so that renaming a project redoes nothing.
DATA_NAME = Digested(
    {"name": CONFIG.name or CONFIG.sheets_folder.name},
    "synthetic" if DEMO else CONFIG.name or SHEETS.folder.resolve().name,
)
EXCERPTS = Excerpts(SHEETS)
VIDEO_PATHS = SHEETS.paths


def footage_of(videos):
    """The job's `value` is each video's path, by its name in videos.csv."""
    paths = {video: VIDEO_PATHS[video] for video in videos}
    return Digested(dict.fromkeys(paths, "rendered"), paths) if DEMO else source_files(paths)


def rendered(videos):
    """The input that goes with `footage_of`. Only the demo's footage is made by a rule."""
    return [str(CONFIG.sheets_folder / video) for video in videos] if DEMO else []


FOOTAGE = {
    name: footage_of(row.video for game in games for row in VIDEOS[game])
    for name, games in ({game: [game] for game in VIDEOS} | SHARDS).items()
}


def job_footage(wildcards):
    """The videos of the job's game or shard."""
    return FOOTAGE[wildcards.get("games") or wildcards.game]


def job_rendered(wildcards):
    return rendered(job_footage(wildcards))


def job_rows(*sheets):
    """The rows of these sheets that are of the job's own videos."""
    return lambda wildcards: EXCERPTS.of(job_footage(wildcards), *sheets)


def plays_of(source):
    return Digested({"id": source}, source) if is_game_id(source) else source_file(source)


PLAYS = {game: plays_of(VIDEOS[game][0].plays) for game in LOGGED_GAMES}


def espn_reply(wildcards):
    """The results' copy of a game's saved reply, brought up to date. A saved file needs none."""
    source, copy = PLAYS[wildcards.game].value, R / "replies" / f"{wildcards.game}.reply"
    if not is_game_id(source):
        return []
    if copy.exists():
        from whodunk.basketball.plays.fetch import saved_reply

        saved = saved_reply(source, CONFIG.plays)
        if saved.exists() and not filecmp.cmp(saved, copy, shallow=False):
            with atomic(copy) as draft:
                shutil.copyfile(saved, draft)
    return str(copy)


WEIGHTS = {}  # by the name of the file that marks them as fetched


def weights(name):
    """The input of a rule that loads these weights. Fetching them first spares nodes a network."""
    WEIGHTS[safe_name(name)] = source_file(name)
    return f"{R}/weights/{safe_name(name)}.txt"


def loaded_weights(wildcards, input):
    """The files of a job's local weights. Snakemake records no parameter that takes `input`."""
    used = [name for name in WEIGHTS if f"{R}/weights/{name}.txt" in input]
    return source_files({name: WEIGHTS[name].value for name in used})
