from whodunk.basketball.scoreboard.clockfile import write_clocks
from whodunk.basketball.settings import AlignSettings
from whodunk.project.jobs import job

with job(snakemake):
    settings = AlignSettings(scoreboard=snakemake.params.scoreboard)
    paths = snakemake.params.footage.value
    write_clocks(snakemake.output[0], list(paths), list(paths.values()), settings)
