from pathlib import Path

from whodunk.csvfile import write_csv
from whodunk.jobs import job
from whodunk.plays.parse import read_game
from whodunk.plays.shots import list_shots

with job(snakemake):
    game = read_game(Path(snakemake.input[0]))
    write_csv(list_shots(game, snakemake.params.source, snakemake.params.team), snakemake.output[0])
