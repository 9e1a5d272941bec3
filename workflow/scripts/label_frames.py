from whodunk.csvfile import read_csv
from whodunk.jobs import job
from whodunk.sheets import read_sheets
from whodunk.truth import label_frames

with job(snakemake):
    sheets = read_sheets(snakemake.params.data)
    events = read_csv(snakemake.input.events)
    label_frames(
        sheets, snakemake.wildcards.game, snakemake.input.frames, events, snakemake.output[0]
    )
