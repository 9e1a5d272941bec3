from whodunk.align.clockfile import write_clocks
from whodunk.align.settings import AlignSettings
from whodunk.jobs import job

with job(snakemake):
    settings = AlignSettings(scoreboard=snakemake.params.scoreboard)
    paths = snakemake.params.footage.value
    write_clocks(snakemake.output[0], list(paths), list(paths.values()), settings)
