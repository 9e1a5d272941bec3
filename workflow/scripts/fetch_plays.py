import shutil

from whodunk.files import atomic
from whodunk.jobs import job
from whodunk.plays.fetch import fetch_game
from whodunk.plays.settings import PlaysSettings

with job(snakemake):
    # Not from params: a longer timeout is no reason to redo every later stage.
    settings = PlaysSettings(**snakemake.config.get("plays", {}))
    with atomic(snakemake.output[0]) as draft:
        shutil.copyfile(fetch_game(snakemake.params.source.value, settings), draft)
