from pathlib import Path

from whodunk.csvfile import write_csv
from whodunk.jobs import job
from whodunk.plays.parse import read_game
from whodunk.plays.shots import list_shots

with job(snakemake):
    source = snakemake.params.source.value
    game = read_game(Path(snakemake.input[0] if snakemake.input else source))
    write_csv(list_shots(game, source, snakemake.params.team), snakemake.output[0])
