import shutil

from whodunk.basketball.plays.fetch import fetch_game
from whodunk.basketball.plays.settings import PlaysSettings
from whodunk.io.files import atomic
from whodunk.project.jobs import job

with job(snakemake):
    # Not from params: a longer timeout is no reason to redo every later stage.
    settings = PlaysSettings(**snakemake.config.get("plays", {}))
    with atomic(snakemake.output[0]) as draft:
        shutil.copyfile(fetch_game(snakemake.params.source.value, settings), draft)
