from pathlib import Path

from whodunk.basketball.plays.parse import read_game
from whodunk.basketball.plays.shots import list_shots
from whodunk.io.csvfile import write_csv
from whodunk.project.jobs import job

with job(snakemake):
    source = snakemake.params.source.value
    game = read_game(Path(snakemake.input[0] if snakemake.input else source))
    write_csv(list_shots(game, source, snakemake.params.team), snakemake.output[0])
