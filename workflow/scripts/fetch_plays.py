from pathlib import Path

from whodunk.jobs import job
from whodunk.plays.fetch import link_game
from whodunk.plays.settings import PlaysSettings

with job(snakemake):
    # Not from params: a longer timeout is no reason to redo every later stage.
    settings = PlaysSettings(**snakemake.config.get("plays", {}))
    link_game(snakemake.params.source, Path(snakemake.output[0]), settings)
