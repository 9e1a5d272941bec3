from whodunk.basketball.settings import AlignSettings
from whodunk.io.csvfile import write_csv
from whodunk.locate.shots import list_found
from whodunk.project.jobs import job

with job(snakemake):
    paths = {name: snakemake.params.footage.value[name] for name in snakemake.params.videos}
    write_csv(
        list_found(paths, AlignSettings(scoreboard=snakemake.params.scoreboard)),
        snakemake.output[0],
    )
